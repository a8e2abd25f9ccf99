#include "generator/ci/import_part.h"

#include <fmt/format.h>

#include <set>

#include "generator/ci/job_paths.h"
#include "generator/deps/stored_inputs.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

class PartChecker {
 public:
  PartChecker(StepRun& step, const ImportPartSpec& spec)
      : step_(step),
        spec_(spec),
        folder_(step.layout.absolute(spec.job)),
        paths_(Layout::load(folder_), step.layout),
        part_(relative_path(step.layout.absolute(step.inputs.at(0)), folder_)) {}

  void check(Hash content) {
    const Record record = record_of(part_);
    if (record.output.content != content) refuse("it is not the file that the job wrote");
    // An intermediate's name holds the hash of its command; only an output's does not.
    const std::string& command = spec_.command;
    if (!command.empty() && command != to_hex(record.command)) {
      refuse("the job has not rebuilt it since its command changed");
    }
    follow(record);
    for (size_t index = 1; index < step_.inputs.size(); ++index) {
      const std::string& source = step_.inputs[index];
      // A folder among a target's `inputs` has no content to compare.
      if (is_file(source) && !read_.contains(step_.layout.absolute(source))) {
        refuse(fmt::format("the job built it without '{}'", source));
      }
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    throw Failure(fmt::format("cannot take '{}': {}", step_.inputs[0], reason),
                  "run that job again with the sources and the toolchain that the join has");
  }

  // `output` is relative to the job's folder.
  Record record_of(const std::string& output) const {
    const std::string path = join_path(records_folder({.build_dir = folder_}), record_name(output));
    std::optional<Record> record = Record::parse(try_read_file(path).value_or(""));
    if (!record) refuse(fmt::format("the job has no record of building '{}'", output));
    return std::move(*record);
  }

  // The fingerprint answers for kgen's own files.
  bool is_kgens(const std::string& recorded) const {
    return state::folder.holds(paths_.in_job(recorded));
  }

  Strings all_here(const Strings& recorded) const {
    Strings paths;
    for (const std::string& path : recorded) {
      if (!is_kgens(path)) paths.push_back(paths_.here(path));
    }
    sort_unique(paths);
    return paths;
  }

  InputManifest for_this_checkout(const InputManifest& recorded) const {
    InputManifest manifest{.is_toolchain = recorded.is_toolchain,
                           .search = {all_here(recorded.search.folders), recorded.search.names,
                                      all_here(recorded.search.open_folders)},
                           .found = {all_here(recorded.found.unread)}};
    for (const FileUse& file : recorded.reads) {
      if (file.content != 0 && file.path == normal_path(file.path) && !is_kgens(file.path)) {
        manifest.reads.push_back({paths_.here(file.path), 0, file.content});
      }
    }
    return manifest;
  }

  void compare(const InputManifest& then) {
    const InputManifest now = checker_.repeat(then);
    for (size_t index = 0; index < now.reads.size(); ++index) {
      const std::string path = step_.layout.absolute(now.reads[index].path);
      read_.insert(path);
      if (now.reads[index].content == then.reads[index].content) continue;
      refuse(is_file(path) ? fmt::format("the job read another version of '{}'", path)
                           : fmt::format("the job read '{}', which this checkout lacks", path));
    }
    for (const std::string& path : now.found.unread) {
      // The join makes files that no job does, under names that the description fixes.
      const std::string absolute = step_.layout.absolute(path);
      const bool is_made_here =
          step_.layout.holds_outputs(absolute) && !step_.layout.is_system(absolute);
      if (is_made_here || std::ranges::binary_search(then.found.unread, path)) continue;
      refuse(fmt::format("the job lacked '{}', which its compile could find", absolute));
    }
    step_.adopt(now);
  }

  void follow(const Record& record) {
    const auto manifests = load_inputs(folder_, record.inputs);
    if (!manifests || !(record.is_settled || record.is_restored)) {
      refuse("the job has not rebuilt it since its sources changed");
    }
    for (const InputManifest& manifest : *manifests) paths_.add_links(manifest.real_folders);
    for (const InputManifest& manifest : *manifests) {
      if (compared_.insert(manifest.digest()).second) compare(for_this_checkout(manifest));
    }
    for (const FileUse& use : record.made) {
      const std::string name = paths_.in_job(use.path);
      // A generated file is made here too.
      if (!state::folder.holds(name)) {
        compare({.reads = {{paths_.here(use.path), 0, use.content}}});
        continue;
      }
      const Record maker = record_of(name);
      if (maker.output.content != use.content) {
        refuse(fmt::format("the job has not rebuilt it since '{}' changed", name));
      }
      if (followed_.insert(name).second) follow(maker);
    }
  }

  StepRun& step_;
  const ImportPartSpec& spec_;
  std::string folder_;
  JobPaths paths_;
  std::string part_;
  std::set<std::string> followed_;
  std::set<Hash> compared_;
  // The files of this checkout that the job also read.
  std::set<std::string> read_;
  InputChecker checker_;
};

}  // namespace

void run_import_part(StepRun& step, const ImportPartSpec& spec) {
  const std::string content = read_file(step.inputs.at(0));
  PartChecker(step, spec).check(hash_of(content));
  step.commit(content);
}

}  // namespace kgen
