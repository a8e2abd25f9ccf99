#include "generator/project/outputs.h"

#include <fmt/format.h>

#include <set>

#include "generator/build_dir/adopted_paths.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

bool climbs_out(std::string_view path) {
  return path.starts_with('/') || path == ".." || path.starts_with("../");
}

std::string default_output(const Target& target, const Output& output) {
  const KindInfo& kind = info_of(target.kind);
  std::string path = output.arch != nullptr ? output.arch->file_name + "/" : "";
  path.append(kind.output_prefix)
      .append(output.source != nullptr ? stem_of(output.source->path) : target.name);
  return path.append(kind.output_suffix);
}

// An output keeps its folders, less those in `said` and those that the install folder ends with:
// `lib/k.bc` goes into `lib` as `lib/k.bc`.
std::string installed_path(const std::string& folder, const std::string& output,
                           const Strings& said) {
  Strings inner = split(parent_of(output), "/");
  std::erase_if(inner, [&](const std::string& part) { return has(said, part); });
  Strings parts = split(folder, "/");
  auto shared = static_cast<std::ptrdiff_t>(std::min(parts.size(), inner.size()));
  while (!std::equal(parts.end() - shared, parts.end(), inner.begin())) --shared;
  parts.insert(parts.end(), inner.begin() + shared, inner.end());
  parts.emplace_back(file_name_of(output));
  return normal_path(join(parts, "/"));
}

class OutputNamer {
 public:
  OutputNamer(Scope& scope, Target& target) : scope_(scope), target_(target) {}

  void name(const Arch* arch, const Content& content) {
    scope_.arch = arch;
    if (target_.kind == Kind::command) {
      for (const Value& value : content.settings->each("outputs")) {
        add({command_output(value, arch, content), value.where, arch});
      }
      if (const Value* depfile = content.settings->find("depfile")) claim_depfile(*depfile);
    } else if (target_.settings().is_on("per_source")) {
      for (const Source& source : content.sources) {
        if (arch == nullptr && !target_.uses(source)) continue;
        scope_.source = source.path;
        name_one({.where = source.where, .arch = arch, .source = &source});
      }
    } else {
      name_one({.where = target_.where, .arch = arch});
    }
  }

  void place(Output& output) {
    for (const Block& install : scope_.target.each("install")) place(install, output);
  }

 private:
  std::string in_build_folder(const Value& value) {
    return path_in_build_folder(value, scope_.resolution.project, scope_.resolution.diagnostics);
  }

  // `per_arch` puts an output under `$(arch)/` when that is where the command is told to write it.
  std::string command_output(const Value& value, const Arch* arch, const Content& content) {
    std::string path = in_build_folder(value);
    if (arch == nullptr || path.empty()) return path;
    std::string below = join_path(arch->file_name, path);
    const auto names_it = [&](const Value& argument) { return argument.text.ends_with(below); };
    return std::ranges::any_of(content.settings->each("run"), names_it) ? below : path;
  }

  // Runs for several architectures would write it at once.
  void claim_depfile(const Value& depfile) {
    if (depfiles_.insert(in_build_folder(depfile)).second) return;
    scope_.resolution.diagnostics.error(depfile.where,
                                        fmt::format("two steps would write '{}'", depfile.text),
                                        "put $(arch) in its path");
  }

  std::optional<Value> expand(const Value& written) {
    scope_.consulted_arch = false;
    std::optional<Value> value = scope_.expand(written);
    if (!value && scope_.consulted_arch && scope_.arch == nullptr) {
      scope_.resolution.diagnostics.error(
          written.where, "this names an architecture, but the output holds them all",
          "add 'per_arch: true', or drop the variable");
    }
    return value;
  }

  void name_one(Output output) {
    output.path = default_output(target_, output);
    if (const Value* written = scope_.target.values.find("output")) {
      const std::optional<Value> value = expand(*written);
      if (!value) return;
      output.path = in_build_folder(*value);
      if (output.source == nullptr) output.where = value->where;
    }
    if (target_.kind != Kind::embed || output.path.empty()) return add(std::move(output));

    // The header comes first.
    const std::string_view extension = extension_of(output.path);
    const bool names_header = extension == ".h" || extension == ".hpp" || extension == ".inc";
    const bool names_source = extension == ".c" || extension == ".cpp" || extension == ".cc";
    const std::string base = output.path.substr(
        0, output.path.size() - (names_header || names_source ? extension.size() : 0));
    add({names_header ? output.path : base + ".h", output.where, output.arch});
    if (target_.settings().is_on("header_only")) return;
    add({names_source ? output.path : base + ".c", output.where, output.arch});
  }

  void add(Output output) {
    if (output.path.empty()) return;
    scope_.resolution.spend(sizeof output + output.path.size(), output.where);
    place(output);
    target_.outputs.push_back(std::move(output));
  }

  void place(const Block& install, Output& output) {
    Diagnostics& diagnostics = scope_.resolution.diagnostics;
    const Value* written = install.values.find("dir");
    if (written == nullptr) {
      return diagnostics.error(install.where, "'install' has no 'dir'", "add 'dir: FOLDER'");
    }
    const std::optional<Value> folder = expand(*written);
    if (!folder) return;
    if (climbs_out(normal_path(folder->text))) {
      return diagnostics.error(
          folder->where, fmt::format("'{}' is not under the install prefix", folder->text),
          "write a relative folder, and choose the rest with --install-prefix");
    }
    const bool is_in_bin =
        target_.kind == Kind::executable && scope_.target.values.find("output") == nullptr;
    Strings said = is_in_bin ? Strings{"bin"} : Strings();
    if (const Arch* arch = output.arch; arch != nullptr && scope_.consulted_arch) {
      append(said, {arch->file_name, arch->text, arch->id.chip, arch->alias});
    }
    output.install_path = installed_path(normal_path(folder->text), output.path, said);
    if (const Value* component = install.values.find("component")) {
      if (const std::optional<Value> name = expand(*component)) target_.component = name->text;
    }
  }

  Scope& scope_;
  Target& target_;
  std::set<std::string> depfiles_;
};

}  // namespace

std::string path_in_build_folder(const Value& value, const Project& project,
                                 Diagnostics& diagnostics) {
  std::string path = normal_path(value.text);
  if (is_inside(path, project.build_dir)) path = relative_path(path, project.build_dir);
  if (climbs_out(path) || path == ".") {
    diagnostics.error(value.where,
                      fmt::format("'{}' is not a file in the build folder", value.text),
                      "write a relative path; 'install' copies outputs elsewhere");
    return {};
  }
  const std::string first = path.substr(0, path.find('/'));
  if (first.starts_with(".kgen") || first.starts_with(".ninja") ||
      has(Strings{"build.ninja", "compile_commands.json", "outputs.json"}, first)) {
    diagnostics.error(value.where, fmt::format("kgen itself uses the name '{}'", first),
                      "choose another");
    return {};
  }
  return path;
}

void place_adopted_outputs(Project& project) {
  const Strings lines =
      split(try_read_file(state::adopted_objects.in(project.build_dir)).value_or(""), "\n");
  std::unordered_map<std::string_view, std::string_view> places;
  for (size_t index = 1; index < lines.size(); index += 2) places[lines[index - 1]] = lines[index];
  for (Target& target : project.targets) {
    for (Output& output : target.outputs) {
      if (const auto place = places.find(output.path); place != places.end()) {
        output.path = place->second;
      }
    }
  }
}

void set_install_path(Scope& scope, Target& target, Output& output) {
  scope.arch = output.arch;
  OutputNamer(scope, target).place(output);
}

void name_outputs(Scope& scope, Target& target) {
  OutputNamer namer(scope, target);
  if (!target.is_per_arch()) return namer.name(nullptr, *target.common);
  for (const Slice& slice : target.slices) namer.name(slice.arch, *slice.content);
}

}  // namespace kgen
