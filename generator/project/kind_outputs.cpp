#include "generator/project/kind_outputs.h"

#include <fmt/format.h>

#include <unordered_map>

#include "generator/project/outputs.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// The real file comes first, then the soname, then the name for `-l`.
void add_soname_links(Target& target) {
  std::vector<Output> outputs;
  for (const Output& plain : target.outputs) {
    const Values& settings = *target.content_for(plain.arch)->settings;
    const std::string version = settings.text("version", settings.text("soversion"));
    Strings suffixes;
    for (const std::string& number : {version, soversion_of(settings), std::string()}) {
      append_new(suffixes, number.empty() ? "" : "." + number);
    }
    for (const std::string& suffix : suffixes) {
      Output output = plain;
      output.path += suffix;
      if (!output.install_path.empty()) output.install_path += suffix;
      if (suffix != suffixes.front()) output.link_to = file_name_of(outputs.back().path);
      outputs.push_back(std::move(output));
    }
  }
  target.outputs = std::move(outputs);
}

// From the build folder, or else from the file that names it. A file elsewhere has no folders.
std::string own_path(const Scope& scope, const Source& source) {
  const Project& project = scope.resolution.project;
  std::string_view base = scope.resolution.description.folder_of(source.where);
  if (is_inside(source.path, project.build_dir) && !is_inside(base, project.build_dir)) {
    base = project.build_dir;
  }
  return is_inside(source.path, base) ? relative_path(source.path, base)
                                      : std::string(file_name_of(source.path));
}

void name_configured_files(Scope& scope, Target& target) {
  Diagnostics& diagnostics = scope.resolution.diagnostics;
  const Value* written = scope.target.values.find("output");
  for (const Source& source : target.common->sources) {
    scope.source = source.path;
    std::optional<Value> name = Value{"output", own_path(scope, source), source.where};
    if (written != nullptr) {
      name = scope.expand(*written);
    } else if (name->text.ends_with(".in")) {
      name->text.erase(name->text.rfind('.'));
    } else {
      diagnostics.error(source.where, fmt::format("cannot name the output of '{}'", name->text),
                        "set 'output', or end the template's name in '.in'");
      continue;
    }
    if (!name) continue;
    Output output{.path = path_in_build_folder(*name, scope.resolution.project, diagnostics),
                  .where = name->where,
                  .source = &source};
    if (output.path.empty()) continue;
    set_install_path(scope, target, output);
    target.outputs.push_back(std::move(output));
  }
}

void list_installed_files(Scope& scope, Target& target) {
  const Value* base = target.settings().find("base_dir");
  for (const Source& source : target.common->sources) {
    if (base != nullptr && !is_inside(parent_of(source.path), base->text)) {
      scope.resolution.diagnostics.error(
          source.where, fmt::format("'{}' is not under 'base_dir'", file_name_of(source.path)),
          "give it a 'files' target of its own");
      continue;
    }
    Output file{base != nullptr ? relative_path(source.path, base->text) : own_path(scope, source)};
    set_install_path(scope, target, file);
    target.installed_files.push_back({source.path, file.install_path, source.where});
  }
}

}  // namespace

std::string soversion_of(const Values& settings) {
  const std::string version = settings.text("version");
  return settings.text("soversion", version.substr(0, version.find('.')));
}

void name_outputs_of_kind(Scope& scope, Target& target) {
  scope.arch = nullptr;
  if (target.kind == Kind::configure) return name_configured_files(scope, target);
  if (target.kind == Kind::files) return list_installed_files(scope, target);
  name_outputs(scope, target);
  if (target.kind == Kind::shared_library) add_soname_links(target);
}

void check_installed_files(const Project& project, Diagnostics& diagnostics) {
  std::unordered_map<std::string_view, Location> claimed;
  for (const Target& target : project.targets) {
    for (const Output& output : target.outputs) claimed.emplace(output.install_path, output.where);
  }
  for (const Target& target : project.targets) {
    for (const InstalledFile& file : target.installed_files) {
      const auto [first, is_new] = claimed.emplace(file.install_path, file.where);
      if (is_new || file.install_path.empty()) continue;
      const bool has_two_places = first->second != file.where;
      diagnostics.add(
          {.where = file.where,
           .message = fmt::format("two files would be installed as '{}'", file.install_path),
           .hint = "leave one out with 'skip_sources', or set 'base_dir' so that they keep their "
                   "folders",
           .related = has_two_places ? first->second : Location(),
           .related_message = has_two_places ? "the other is here" : ""});
    }
  }
}

}  // namespace kgen
