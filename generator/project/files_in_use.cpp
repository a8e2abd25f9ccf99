#include "generator/project/files_in_use.h"

#include <fmt/format.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {

FilesInUse::FilesInUse(const Project& project, Diagnostics& diagnostics)
    : project_(project), diagnostics_(diagnostics) {
  MadeByPath installed;
  for (const Target& target : project.targets) {
    for (const Output& output : target.outputs) {
      const Made made{&target, &output};
      claim(made_, output.path, made, "write");
      if (!output.install_path.empty()) claim(installed, output.install_path, made, "install");
      const bool generates = is_among(target.kind, kinds::generating);
      if (generates && language_of_file(output.path) == Language::data) headers_.push_back(made);
    }
  }
  check_aliases();
  for (const auto& [path, made] : made_) {
    for (std::string_view folder = parent_of(path); !folder.empty(); folder = parent_of(folder)) {
      const auto file = made_.find(folder);
      if (file == made_.end()) continue;
      diagnostics.add({.where = made.output->where,
                       .message = fmt::format("'{}' would be both a file and a folder", folder),
                       .hint = "give one of them another 'output'",
                       .related = file->second.output->where,
                       .related_message = "the file is made here"});
    }
  }
}

// Ninja has one namespace for files and aliases.
void FilesInUse::check_aliases() {
  std::unordered_set<std::string_view> archs;
  for (const Arch* arch : project_.selection) archs.insert(arch->file_name);
  for (const Target& target : project_.targets) {
    for (const Slice& slice : target.slices) archs.insert(slice.arch->file_name);
  }
  const auto check = [&](std::string_view name, const Target* owner) {
    const auto found = made_.find(name);
    if (found == made_.end() || found->second.target == owner) return;
    diagnostics_.error(found->second.output->where,
                       fmt::format("the output '{}' has the name of a Ninja alias", name),
                       "give it an extension or a folder");
  };
  for (const std::string_view name : archs) check(name, nullptr);
  for (const std::string_view name : fixed_aliases) check(name, nullptr);
  for (const Target& target : project_.targets) {
    check(target.name, &target);
    if (!archs.contains(target.name)) continue;
    diagnostics_.error(target.where,
                       fmt::format("target '{}' has the name of an architecture", target.name),
                       "rename it: Ninja has an alias for each architecture");
  }
}

void FilesInUse::claim(MadeByPath& claimed, const std::string& path, Made made,
                       std::string_view verb) {
  const auto [entry, is_new] = claimed.emplace(path, made);
  if (is_new) return;
  const Made first = entry->second;
  std::string hint = "give one of them another 'output'";
  if (first.target->where == made.target->where) {
    if (first.output->source != made.output->source) {
      hint =
          "the sources' names give one output: put $(dir) and $(stem) in 'output', or rename one "
          "of them";
    }
    if (first.output->arch != made.output->arch) hint = "put $(arch) in the output's path";
    if (first.target != made.target) hint = "put $(name) or the matrix's axes in the output's path";
  }
  const bool has_two_places = first.output->where != made.output->where;
  diagnostics_.add({.where = made.output->where,
                    .message = fmt::format("two steps would {} '{}'", verb, path),
                    .hint = hint,
                    .related = has_two_places ? first.output->where : Location(),
                    .related_message = has_two_places ? "the other is here" : ""});
}

const Target* FilesInUse::maker_of(const std::string& path) const {
  if (!is_inside(path, project_.build_dir)) return nullptr;
  const auto found = made_.find(relative_path(path, project_.build_dir));
  return found != made_.end() ? found->second.target : nullptr;
}

const Target* FilesInUse::find_input(const std::string& path, Location where) {
  if (const Target* maker = maker_of(path)) return maker;
  if (checked_.contains(path)) return nullptr;
  const std::optional<FileStatus> status = status_of(path);
  if (status && status->is_regular) {
    checked_.insert(path);
    return nullptr;
  }
  const std::string shown =
      is_inside(path, project_.source_dir) ? relative_path(path, project_.source_dir) : path;
  if (status) {
    diagnostics_.error(where, fmt::format("'{}' is not a file", shown),
                       "for the files of a folder, write a glob such as 'FOLDER/*.hip'");
  } else {
    diagnostics_.error(where, fmt::format("the file '{}' does not exist", shown),
                       missing_file_hint(path));
  }
  return nullptr;
}

std::string FilesInUse::missing_file_hint(const std::string& path) const {
  const std::string_view name = file_name_of(path);
  for (const auto& [output, made] : made_) {
    if (file_name_of(output) == name) return fmt::format("did you mean '$(build_dir)/{}'?", output);
  }
  if (contains(name, "\\")) return "separate folders with '/'";
  Strings siblings;
  for (const FolderEntry& entry : list_folder(std::string(parent_of(path)))) {
    siblings.push_back(entry.name);
  }
  std::string guess = did_you_mean(name, siblings);
  if (!guess.empty()) return guess;
  if (contains(name, " ") || contains(name, ",")) return "write several files as a list: [a, b]";
  return "a path is relative to the file that holds it";
}

void FilesInUse::check_folder(const Value& folder) {
  if (project_.verbatim) return;
  const std::string marked = folder.text + "/";
  if (is_inside(folder.text, project_.build_dir) || checked_.contains(marked)) return;
  if (is_folder(folder.text)) return void(checked_.insert(marked));
  diagnostics_.add(
      {.severity = Severity::warning,
       .where = folder.where,
       .message = fmt::format("the {} folder '{}' does not exist",
                              folder.key == "lib_dirs" ? "library" : "include", folder.text),
       .hint = missing_file_hint(folder.text)});
}

std::vector<Dependency> FilesInUse::header_makers(const Content& content) const {
  std::vector<Dependency> makers;
  if (headers_.empty()) return makers;
  const auto search = [&](const Values& settings) {
    for (const Value& folder : settings.each("include_dirs")) {
      if (!is_inside(folder.text, project_.build_dir)) continue;
      const std::string inner = relative_path(folder.text, project_.build_dir);
      for (const Made& header : headers_) {
        // The output may itself be a folder, with the include folder in it.
        const std::string& output = header.output->path;
        if (inner != "." && !is_inside(output, inner) && !is_inside(inner, output)) continue;
        if (makers.empty() || makers.back().target != header.target) {
          makers.push_back({header.target, folder.where, false});
        }
      }
    }
  };
  search(*content.settings);
  for (const Source& source : content.sources) {
    if (source.settings != content.settings) search(*source.settings);
  }
  return makers;
}

}  // namespace kgen
