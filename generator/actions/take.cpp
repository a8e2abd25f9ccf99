// Copies a part from a CI job's folder, once the job's records show that this checkout would build
// the same. The inputs are the part, then the sources that it must have been made from.
#include <fmt/format.h>

#include <set>

#include "generator/actions/action.h"
#include "generator/actions/header_search.h"
#include "generator/state/snapshot.h"
#include "rules/system/failure.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

class PartChecker {
 public:
  explicit PartChecker(StepRun& step)
      : step_(step),
        folder_(step.layout.absolute(step.option("job"))),
        then_(Layout::load(folder_)),
        part_(relative_path(step.layout.absolute(step.inputs.at(0)), folder_)) {}

  void check(Hash content) {
    const Record record = record_of(part_);
    if (record.output.content != content) refuse("it is not the file that the job wrote");
    // An intermediate's name holds the hash of its command; only an output's does not.
    const std::string command = step_.option("command");
    if (!command.empty() && command != to_hex(record.command)) {
      refuse("the job has not rebuilt it since its command changed");
    }
    follow(record);
    for (size_t index = 1; index < step_.inputs.size(); ++index) {
      const std::string& source = step_.inputs[index];
      // A folder among a target's `inputs` has no content to compare.
      if (is_file(source) && !contents_.contains(step_.layout.absolute(source))) {
        refuse(fmt::format("the job built it without '{}'", source));
      }
    }
    refuse_new_headers();
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    throw Failure(fmt::format("cannot take '{}': {}", step_.inputs[0], reason),
                  "run that job again on the sources of this checkout");
  }

  // `output` is relative to the job's folder.
  Record record_of(const std::string& output) const {
    const std::string path = join_path(records_folder({.build_dir = folder_}), record_name(output));
    std::optional<Record> record = Record::parse(try_read_file(path).value_or(""));
    if (!record) refuse(fmt::format("the job has no record of building '{}'", output));
    return std::move(*record);
  }

  // This checkout's absolute path for one in the job's records.
  std::string counterpart(const std::string& recorded) const {
    std::string path = then_.absolute(recorded);
    const bool is_built =
        is_inside(path, then_.build_dir) && !is_inside(then_.source_dir, then_.build_dir);
    if (!is_built && recorded.starts_with('/') && !is_inside(path, then_.source_dir)) return path;
    const auto root = is_built ? &Layout::build_dir : &Layout::source_dir;
    return normal_path(join_path(step_.layout.*root, relative_path(path, then_.*root)));
  }

  std::string in_job(const FileUse& use) const {
    return relative_path(then_.absolute(use.path), then_.build_dir);
  }

  // The step depends on the search as the job's compiles did, so that a later header counts too.
  void add_search(const Record& record) {
    for (const std::string& folder : record.include_dirs) {
      const std::string here = counterpart(folder);
      if (!step_.layout.is_system(here)) {
        append_new(step_.record.include_dirs, step_.layout.relative(here));
      }
    }
    const auto headers = load_system_set({.build_dir = folder_}, record.system_set);
    for (const FileUse& header : headers.value_or(std::vector<FileUse>())) {
      if (is_file(header.path)) step_.note_read(header.path);
    }
  }

  void refuse_new_headers() const {
    HeaderSearch search = HeaderSearch::of(step_);
    // Else any stray file of this checkout would count.
    search.is_open_ended = false;
    for (const std::string& rival : rival_headers(step_, search)) {
      const std::string here = step_.layout.absolute(rival);
      const std::string there =
          normal_path(join_path(then_.source_dir, relative_path(here, step_.layout.source_dir)));
      if (Snapshot::has_seen(step_.layout.build_dir, here) && !Snapshot::has_seen(folder_, there) &&
          !Snapshot::has_seen(folder_, here)) {
        refuse(fmt::format("the job lacked '{}', which its compile could find", here));
      }
    }
  }

  void follow(const Record& record) {
    add_search(record);
    for (const FileUse& use : record.files) {
      // The machine's own files are recorded without their content, and kgen's go with its version.
      if (use.content != 0 && !in_job(use).starts_with(".kgen/")) {
        compare(counterpart(use.path), use.content);
      }
    }
    for (const FileUse& use : record.made) {
      const std::string name = in_job(use);
      // A generated file is made here too.
      if (!name.starts_with(".kgen/")) {
        compare(join_path(step_.layout.build_dir, name), use.content);
        continue;
      }
      const Record maker = record_of(name);
      if (maker.output.content != use.content) {
        refuse(fmt::format("the job has not rebuilt it since '{}' changed", name));
      }
      if (followed_.insert(name).second) follow(maker);
    }
  }

  void compare(const std::string& path, Hash content) {
    const auto [entry, is_new] = contents_.try_emplace(path);
    if (is_new) {
      const std::optional<std::string> text = try_read_file(path);
      if (!text) refuse(fmt::format("the job read '{}', which this checkout lacks", path));
      entry->second = hash_of(*text);
      step_.note_read(step_.layout.relative(path));
    }
    if (entry->second != content) refuse(fmt::format("the job read another version of '{}'", path));
  }

  StepRun& step_;
  std::string folder_;
  // The job's folders as they were when it ran, which its records speak of.
  Layout then_;
  std::string part_;
  std::set<std::string> followed_;
  // Of the files of this checkout that the job also read.
  std::map<std::string, Hash> contents_;
};

}  // namespace

void run_take(StepRun& step) {
  const std::string content = read_file(step.inputs.at(0));
  PartChecker(step).check(hash_of(content));
  step.commit(content);
}

}  // namespace kgen
