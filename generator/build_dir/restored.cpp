#include "generator/build_dir/restored.h"

#include "generator/build_dir/output_tree.h"
#include "generator/build_dir/record.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

void bring_back_from_the_future(const std::string& output) {
  for (const std::string& path : paths_of_output(output)) {
    const FileStatus status = own_status_of(path).value_or(FileStatus());
    if ((status.is_regular || status.is_folder) && status.modified > present_time())
      set_modified(path);
  }
}

}  // namespace

void repair_after_restore(const Layout& layout) {
  for (const StatePath folder : {state::files, state::inputs, state::cache_lookups}) {
    bring_back_from_the_future(layout.in_state(folder));
  }
  // Between two steps, only mtimes tell Ninja that the first has run since the second.
  const auto is_outdated = [&](const FileUse& made) {
    const std::optional<Record> maker = Record::load(layout, made.path);
    return maker && maker->output.content != made.content;
  };
  for (const FolderEntry& entry : list_folder(records_folder(layout))) {
    const std::string path = join_path(records_folder(layout), entry.name);
    const std::optional<Record> record = Record::parse(try_read_file(path).value_or(""));
    if (!record || record_path(layout, record->output.path) != path) continue;
    if (std::ranges::any_of(record->made, is_outdated)) remove_output(record->output.path);
    bring_back_from_the_future(record->output.path);
  }
}

}  // namespace kgen
