// Runs a user's command, which writes its outputs in place.
#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "generator/actions/action.h"
#include "generator/build_dir/depfile.h"
#include "generator/build_dir/output_tree.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

struct Written {
  Hash content = 0;
  // Of the output and of all under it.
  std::map<std::string, FileTime> modified;
};

std::optional<Written> look_at(const std::string& path) {
  const std::optional<Hash> content = content_of_output(path);
  if (!content) return std::nullopt;
  Written written{*content};
  for (const std::string& inner : paths_of_output(path)) {
    written.modified[inner] = status_of(inner).value_or(FileStatus()).modified;
  }
  return written;
}

// An equal output keeps its mtimes, so that nothing after it reruns; `cp -p` must not keep old
// ones.
void set_times(const std::string& output, const std::optional<Written>& equal) {
  for (const std::string& path : paths_of_output(output)) {
    const bool is_shared = std::filesystem::is_symlink(path) ||
                           (is_file(path) && std::filesystem::hard_link_count(path) > 1);
    if (!is_shared)
      set_modified(path, equal ? std::optional(equal->modified.at(path)) : std::nullopt);
  }
}

void run_and_check(StepRun& step, const Strings& outputs, const Strings& depfiles) {
  const ProcessResult result = run_process(step.command, {.capture = false});
  if (!result.ok()) throw ToolFailed(result.killed() ? 1 : result.status);
  step.note_read(step.command.at(0));
  Strings expected = outputs;
  append(expected, depfiles);
  for (const std::string& path : expected) {
    if (is_file(path) || is_folder(path)) continue;
    throw Failure(fmt::format("the command did not write the file '{}'", path),
                  "it runs in Ninja's folder: name its outputs as $(build_dir)/PATH in 'run'");
  }
  for (const std::string& depfile : depfiles) {
    const std::string text = read_file(depfile);
    if (!trim(text).empty() && !has_depfile_rule(text)) {
      throw Failure(fmt::format("the depfile '{}' has no rule", depfile),
                    "write it as 'OUTPUT: INPUT INPUT...', with a blank after the colon");
    }
    for (const std::string& path : parse_depfile(text, Tabs::separate)) step.note_read(path);
    if (!has(outputs, depfile)) remove_file(depfile);
  }
}

}  // namespace

void run_command(StepRun& step, const CommandSpec& spec) {
  // Ninja judges the step by its first output, so that one is removed first and gets its mtime
  // last.
  Strings outputs{step.output};
  append(outputs, spec.more_outputs);
  step.has_own_depfile = !spec.depfile.empty();
  const Strings depfiles = step.has_own_depfile ? Strings{spec.depfile} : Strings();
  std::vector<std::optional<Written>> before;
  for (const std::string& path : outputs) {
    before.push_back(look_at(path));
    step.vacate(path);
    make_folders(std::string(parent_of(path)));
  }
  for (const std::string& depfile : depfiles) {
    make_folders(std::string(parent_of(depfile)));
  }
  try {
    run_and_check(step, outputs, depfiles);
  } catch (...) {
    for (const std::string& path : outputs) {
      remove_output(path);
      remove_file(record_path(step.layout, path));
    }
    throw;
  }
  for (size_t index = outputs.size(); index-- > 0;) {
    const Hash content = content_of_output(outputs[index]).value_or(0);
    const bool is_same = before[index] && before[index]->content == content;
    step.record.output.content = content;
    set_times(outputs[index], is_same ? before[index] : std::nullopt);
  }
  step.finish(spec.more_outputs);
}

}  // namespace kgen
