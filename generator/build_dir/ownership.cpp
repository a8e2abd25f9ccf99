#include "generator/build_dir/ownership.h"

#include <unistd.h>

#include <filesystem>

#include "generator/build_dir/output_tree.h"
#include "generator/build_dir/record.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

std::string list_path(const Layout& layout) { return state::outputs.in(layout.build_dir); }

std::unordered_set<std::string_view> lines_of(std::string_view text) {
  std::unordered_set<std::string_view> lines;
  for (size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    lines.insert(text.substr(0, end));
  }
  return lines;
}

}  // namespace

Ownership::Ownership(const Layout& layout, std::string outputs, const std::string& listed)
    : layout_(layout),
      outputs_(std::move(outputs)),
      before_(try_read_file(list_path(layout)).value_or(listed)),
      has_changed_(before_ != outputs_ || !listed.empty()) {
  if (has_changed()) owned_ = lines_of(before_);
}

bool Ownership::is_foreign(std::string_view output) const {
  if (!has_changed() || owned_.contains(output)) return false;
  // The other build has handed an adopted object over.
  if (output.starts_with("../")) return false;
  const std::optional<FileStatus> status = status_of(join_path(layout_.build_dir, output));
  // A folder of the last manifest's outputs is about to go.
  return status &&
         !(status->is_folder && contains("\n" + before_, "\n" + std::string(output) + "/"));
}

void Ownership::retire(std::string_view output) const {
  const std::string path = join_path(layout_.build_dir, output);
  const std::string record_file = join_path(records_folder(layout_), record_name(output));
  const auto record = Record::parse(try_read_file(record_file).value_or(""));
  if (record && !record->list_token.empty())
    remove_file(join_path(layout_.build_dir, record->list_token));
  if (state::precompiled.holds(output)) {
    // A step that a killed Ninja left behind may still be writing there.
    std::error_code ignored;
    std::filesystem::remove_all(parent_of(path), ignored);
  } else if (state::folder.holds(output)) {
    remove_file(path);
  } else if (record) {
    // The user may have put a file of their own in its place.
    const Hash ours = record->output.content;
    const std::optional<Hash> present = content_of_output(path);
    // A link has no content once the file behind it is retired.
    if (ours == Record::unfinished || ours == present || !present) remove_output(path);
  }
  remove_file(path + std::string(depfile_suffix));
  remove_file(record_file);
  std::string_view folder = parent_of(output);
  while (!folder.empty() && rmdir(join_path(layout_.build_dir, folder).c_str()) == 0) {
    folder = parent_of(folder);
  }
}

void Ownership::take_over() const {
  if (!has_changed()) return;
  if (!owned_.empty()) {
    const std::unordered_set<std::string_view> kept = lines_of(outputs_);
    for (const std::string_view output : owned_) {
      if (!kept.contains(output)) retire(output);
    }
  }
  write_file(list_path(layout_), outputs_);
}

}  // namespace kgen
