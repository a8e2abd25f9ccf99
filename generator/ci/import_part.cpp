#include "generator/ci/import_part.h"

#include <fmt/format.h>

#include <set>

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
        then_(Layout::load(folder_)),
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

  // As a step of this build would spell it.
  std::string here(const std::string& recorded) const {
    std::string path = counterpart(recorded);
    const bool is_own =
        is_inside(path, step_.layout.source_dir) || is_inside(path, step_.layout.build_dir);
    return recorded.starts_with('/') && !is_own ? path : step_.layout.relative(path);
  }

  std::string in_job(const std::string& recorded) const {
    return relative_path(then_.absolute(recorded), then_.build_dir);
  }

  // The fingerprint answers for the toolchain, which may lie elsewhere here, and for kgen's files.
  bool is_of_the_checkout(const std::string& recorded) const {
    return !state::folder.holds(in_job(recorded)) &&
           (!recorded.starts_with('/') || !then_.is_system(real_path(recorded)));
  }

  Strings own_paths_here(const Strings& recorded) const {
    Strings paths;
    for (const std::string& path : recorded) {
      if (is_of_the_checkout(path)) paths.push_back(here(path));
    }
    sort_unique(paths);
    return paths;
  }

  // Open folders are left out, or any stray file of this checkout would count.
  InputManifest for_this_checkout(const InputManifest& recorded) const {
    InputManifest manifest{
        .search = {own_paths_here(recorded.search.folders), recorded.search.names},
        .found = {own_paths_here(recorded.found.unread)}};
    for (const FileUse& file : recorded.reads) {
      if (recorded.is_toolchain) {
        for (const std::string_view tail : tails_of(file.path))
          manifest.search.names.emplace_back(tail);
      } else if (file.content != 0 && file.path == normal_path(file.path) &&
                 is_of_the_checkout(file.path)) {
        manifest.reads.push_back({here(file.path), 0, file.content});
      }
    }
    sort_unique(manifest.search.names);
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
      if (has(then.found.unread, path) || step_.layout.holds_outputs(step_.layout.absolute(path)))
        continue;
      refuse(fmt::format("the job lacked '{}', which its compile could find",
                         step_.layout.absolute(path)));
    }
    step_.adopt(now);
  }

  void follow(const Record& record) {
    const auto manifests = load_inputs(folder_, record.inputs);
    if (!manifests || !(record.is_settled || record.is_restored)) {
      refuse("the job has not rebuilt it since its sources changed");
    }
    for (const InputManifest& manifest : *manifests) {
      if (compared_.insert(manifest.digest()).second) compare(for_this_checkout(manifest));
    }
    for (const FileUse& use : record.made) {
      const std::string name = in_job(use.path);
      // A generated file is made here too.
      if (!state::folder.holds(name)) {
        compare({.reads = {{here(use.path), 0, use.content}}});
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
  // The job's folders as they were when it ran, which its records speak of.
  Layout then_;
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
