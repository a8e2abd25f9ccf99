// One run of one step: its arguments, its scratch files, and what it turns out to read.
#pragma once

#include <exception>
#include <map>
#include <string>
#include <string_view>
#include <unordered_set>

#include "generator/build_dir/depfile.h"
#include "generator/build_dir/record.h"
#include "generator/deps/gather_inputs.h"
#include "generator/exec/runner.h"
#include "generator/graph/step_context.h"
#include "rules/base/descriptor.h"
#include "rules/base/files.h"

namespace kgen {

// The tool has said why.
struct ToolFailed : std::exception {
  explicit ToolFailed(int status) : status(status) {}
  int status;
};

class StepRun {
 public:
  // Waits for any earlier run of the step, which a killed Ninja may have left behind.
  explicit StepRun(const Strings& arguments);
  StepRun(const StepRun&) = delete;
  StepRun& operator=(const StepRun&) = delete;
  ~StepRun();

  Layout layout;
  std::string output;
  Strings inputs;
  // The same as a tool can read them, once `expand_inputs` has copied those that are compressed.
  Strings tool_inputs;
  // The tool's command as Ninja shows it, and the same with its gaps.
  Strings command;
  std::vector<Argument> recipe;
  StepContext context;
  // The fields of the action's spec.
  Strings spec;
  Runner* runner = nullptr;
  // The action adds what only it knows.
  Record record;
  // The folders in which the tool looked for headers.
  Strings include_dirs;

  const Strings& also_reads() const { return also_; }

  // Waits for any other run that works on these outputs, and keeps them until this one ends.
  void lock_too(const Strings& outputs);
  // Set when the files that it reads may change while its inputs do not.
  bool has_own_depfile = false;
  // Tools inherit it, so that the lock lasts as long as any of them.
  const Descriptor& lock() const { return lock_; }
  // Set when a tool was killed, and so may have left others running.
  bool may_leave_tools = false;

  // Where to write the output, which takes its place only when it is whole and has been checked.
  const std::string& temporary() const { return temporary_; }
  // A path that holds no file yet, and none once the step ends.
  std::string scratch(std::string_view suffix);

  void expand_inputs();

  bool is_system_file(const std::string& path);
  // Makes the step depend on a file. Returns its normal path, or "" if it did so already.
  std::string note_read(const std::string& path);
  // Makes the step depend on all that another run read and sought, as that run saw it.
  void depend_on(const InputManifest& manifest);
  // The same for a run that this one stands in for, and whose files need no second look.
  void adopt(const InputManifest& manifest);
  // Leaves the step out of date for the next run of Ninja.
  void distrust() { saw_a_change_ = true; }
  // The manifests of what has been noted so far, and not adopted.
  std::vector<InputManifest> own_inputs(InputChecker& checker) const;
  // The files noted so far that are not the toolchain's.
  const Strings& project_reads() const { return project_reads_; }
  const Strings& system_reads() const { return system_reads_; }

  // Removes an output, and records that what appears there next is ours even if the step is killed.
  void vacate(const std::string& path) const;
  // Moves the temporary file into place unless the output is equal, and then does `finish`.
  void commit();
  // The same for an output that no tool writes.
  void commit(std::string_view content, const Strings& more_outputs = {});
  // Writes the record and the depfile of an output that is in place.
  void finish(const Strings& more_outputs = {});

 private:
  void parse(const Strings& arguments);
  bool is_compressed(const std::string& path) const;
  void replace_output(std::string_view content);
  std::string normal_spelling(const std::string& path);

  std::string renew_list_token(const std::string& list);
  void record_made(const std::string& path, bool is_input, DiskCache& disk);
  void record_inputs(DepfileWriter& depfile, InputChecker& checker);
  void depend_on_folder_outputs(DepfileWriter& depfile, const Strings& own_outputs) const;

  Descriptor lock_;
  FileTime started_ = 0;

  Strings also_;
  std::string temporary_;
  Strings scratch_;
  Strings project_reads_;
  Strings system_reads_;
  // Paths as the tool spelled them, where the normal one hides a link on the way.
  Strings detours_;
  std::unordered_set<std::string> noted_;
  std::unordered_set<std::string> made_;
  std::unordered_set<std::string> adopted_;
  // By their digests.
  std::map<Hash, InputManifest> manifests_;
  std::map<std::string, std::string, std::less<>> normal_folders_;
  std::map<std::string, bool, std::less<>> system_folders_;
  bool saw_a_change_ = false;
};

}  // namespace kgen
