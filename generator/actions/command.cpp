// Runs a user's command, which writes its outputs in place.
#include <fmt/format.h>

#include <filesystem>

#include "generator/actions/action.h"
#include "generator/state/depfile.h"
#include "rules/system/failure.h"
#include "rules/system/paths.h"
#include "rules/system/process.h"

namespace kgen {
namespace {

struct Written {
  Hash content = 0;
  FileTime modified = 0;
};

std::optional<Written> look_at(const std::string& path) {
  const std::optional<FileStatus> status = status_of(path);
  if (!status || !status->is_regular) return std::nullopt;
  return Written{hash_of(read_file(path)), status->modified};
}

void run_and_check(StepRun& step, const Strings& outputs) {
  const ProcessResult result = run_process(step.command, {.capture = false});
  if (!result.ok()) throw ToolFailed(result.killed() ? 1 : result.status);
  Strings expected = outputs;
  append(expected, step.options("depfile"));
  for (const std::string& path : expected) {
    if (is_file(path)) continue;
    throw Failure(fmt::format("the command did not write the file '{}'", path),
                  "it runs in Ninja's folder: name its outputs as $(build_dir)/PATH in 'run'");
  }
  for (const std::string& depfile : step.options("depfile")) {
    for (const std::string& path : parse_depfile(read_file(depfile))) step.note_read(path);
    if (!has(outputs, depfile)) remove_file(depfile);
  }
}

}  // namespace

void run_command(StepRun& step) {
  // Ninja judges the step by its first output, so that one is removed first and dated last.
  Strings outputs{step.output};
  append(outputs, step.options("output"));
  std::vector<std::optional<Written>> before;
  for (const std::string& path : outputs) {
    before.push_back(look_at(path));
    step.vacate(path);
    make_folders(std::string(parent_of(path)));
  }
  for (const std::string& depfile : step.options("depfile")) {
    make_folders(std::string(parent_of(depfile)));
  }
  try {
    run_and_check(step, outputs);
  } catch (...) {
    for (const std::string& path : outputs) {
      remove_file(path);
      remove_file(record_path(step.layout, path));
    }
    throw;
  }
  // An equal file keeps its date, so that nothing after it reruns; `cp -p` must not keep an old
  // one.
  for (size_t index = outputs.size(); index-- > 0;) {
    const Hash content = hash_of(read_file(outputs[index]));
    const bool is_same = before[index] && before[index]->content == content;
    step.record.output.content = content;
    if (std::filesystem::is_symlink(outputs[index]) ||
        std::filesystem::hard_link_count(outputs[index]) > 1) {
      continue;
    }
    set_modified(outputs[index], is_same ? std::optional(before[index]->modified) : std::nullopt);
  }
  step.finish(step.options("output"));
}

}  // namespace kgen
