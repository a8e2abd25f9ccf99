#include "generator/report/file_changes.h"

#include <fmt/format.h>

#include "generator/deps/stored_inputs.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

constexpr const char* toolchain_headers_changed = "the toolchain's headers changed";

std::map<std::string, Strings> logged_dependencies(const Layout& layout) {
  const std::string own = layout.in_build("build.ninja");
  // Without -n, Ninja may compact its logs.
  const ProcessResult result =
      run_process({"ninja", "-n", "-f", is_file(own) ? own : "build.ninja", "-t", "deps"});
  std::map<std::string, Strings> by_output;
  Strings* files = nullptr;
  constexpr std::string_view indent = "    ";
  for (const std::string& line : split(result.output, "\n")) {
    if (!line.starts_with(indent)) {
      files = &by_output[line.substr(0, line.rfind(": #deps"))];
    } else if (files != nullptr) {
      files->push_back(line.substr(indent.size()));
    }
  }
  return by_output;
}

}  // namespace

FileChanges::FileChanges(const Layout& layout) : layout_(layout), users_folder_(real_path(".")) {
  std::filesystem::current_path(layout.ninja_dir);
}

FileChanges::~FileChanges() {
  std::error_code is_gone;
  std::filesystem::current_path(users_folder_, is_gone);
}

std::string FileChanges::shown(const std::string& path) const {
  const std::string absolute = layout_.absolute(path);
  const std::string relative = relative_path(absolute, users_folder_);
  return relative.size() < absolute.size() ? relative : absolute;
}

Strings FileChanges::changes_in(const InputManifest& manifest) {
  if (checker_.holds(manifest)) return {};
  Strings causes;
  for (const FileUse& file : manifest.reads) {
    if (checker_.holds({.reads = {file}})) continue;
    const bool exists = checker_.disk.at(file.path).status.stamp != 0;
    causes.push_back(shown(file.path) + (exists ? " changed" : " is gone"));
  }
  constexpr size_t most_of_toolchain = 3;
  if (manifest.is_toolchain && causes.size() > most_of_toolchain)
    return {toolchain_headers_changed};
  const SearchResult found = checker_.repeat(manifest).found;
  for (const std::string& path : found.unread) {
    if (!has(manifest.found.unread, path)) {
      causes.push_back(shown(path) + " is new, and may be found in place of another file");
    }
  }
  for (const std::string& path : manifest.found.unread) {
    if (!has(found.unread, path)) causes.push_back(shown(path) + " is gone");
  }
  if (causes.empty()) causes.emplace_back("a file came or went where a macro may name it");
  return causes;
}

const FileChanges::CheckedManifest& FileChanges::checked(const std::string& name) {
  const auto [entry, is_new] = manifests_.try_emplace(name);
  CheckedManifest& result = entry->second;
  const auto stored = is_new ? load_inputs(layout_.build_dir, {name}) : std::nullopt;
  if (!stored) return result;
  result = {true, changes_in(stored->at(0))};
  FileTime newest = 0;
  for (const FileUse& file : stored->at(0).reads) {
    const FileStatus& status = checker_.disk.at(file.path).status;
    if (!status.is_regular || status.modified <= newest) continue;
    newest = status.modified;
    result.newest = file.path;
  }
  return result;
}

// A run of Ninja that did not get to the step has deleted the manifest that would tell exactly.
Strings FileChanges::changes_since(FileTime time, const std::string& output) {
  if (!logged_) logged_ = logged_dependencies(layout_);
  Strings causes;
  for (const std::string& path : (*logged_)[output]) {
    const FileStatus& status = checker_.disk.at(path).status;
    const bool is_gone = status.stamp == 0;
    if (path.starts_with(layout_.in_state(state::folder)) || (!is_gone && status.changed <= time))
      continue;
    append_new(causes, layout_.is_system(layout_.absolute(path))
                           ? std::string(toolchain_headers_changed)
                           : shown(path) + (is_gone ? " is gone" : " changed"));
  }
  if (causes.empty()) causes.emplace_back("a file that was sought has come or gone");
  return causes;
}

FileChanges::Changes FileChanges::of(const Record& record) {
  const std::string& output = record.output.path;
  const FileStatus status = checker_.disk.at(output).status;
  if (status.stamp == 0) return {{"an output was deleted"}};
  if (!record.is_settled) return {{"an input changed while the step ran"}};
  if (status.is_regular && has_changed(record.output))
    return {{shown(output) + " was overwritten"}};

  const FileTime ran = checker_.disk.at(record_path(layout_, output)).status.modified;
  Changes changes;
  if (status.is_regular && status.modified > ran) changes.touched = output;
  for (const std::string& name : record.inputs) {
    const CheckedManifest& manifest = checked(name);
    for (const std::string& cause :
         manifest.is_stored ? manifest.causes : changes_since(ran, output)) {
      append_new(changes.causes, cause);
    }
    if (!manifest.newest.empty() && checker_.disk.at(manifest.newest).status.modified > ran) {
      changes.touched = manifest.newest;
    }
  }
  return changes;
}

}  // namespace kgen
