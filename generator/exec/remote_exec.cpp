#include "generator/exec/remote_exec.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <set>
#include <thread>

#include "generator/exec/header_reads.h"
#include "generator/exec/tools.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/toolchain/find.h"
#include "rules/tools/recc.h"

namespace kgen {
namespace {

// Sorted, so that a key does not depend on the order of discovery.
Strings all_inputs(const StepRun& step) {
  std::set<std::string> files;
  const Strings named = named_files(step);
  for (const Strings* list :
       {&step.inputs, &step.also_reads(), &named, &step.project_reads(), &step.system_reads()}) {
    files.insert(list->begin(), list->end());
  }
  for (const std::string& input : step.inputs) {
    if (const std::optional<Record> maker = Record::load(step.layout, input)) {
      files.insert(maker->assembler_files.begin(), maker->assembler_files.end());
    }
  }
  return {files.begin(), files.end()};
}

// recc takes apart the commands that it knows and mangles the rest, so it gets a script. Its text
// also changes with the tools and with the content of `keyed`.
std::string write_script(StepRun& step, const Strings& command, const Strings& keyed) {
  std::string text = fmt::format("#!/bin/sh\n# {}\nexec", to_hex(content_key(step, keyed)));
  for (const std::string& word : command) text += " '" + replace_all(word, "'", "'\\''") + "'";
  std::string script = "./" + step.scratch(".sh");
  write_file(script, text + "\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  return script;
}

// The folder that holds Ninja's own and all of `files`.
std::string common_folder(const Layout& layout, const Strings& files) {
  std::string_view folder = layout.ninja_dir;
  for (const std::string& file : files) {
    while (folder.size() > 1 && !is_inside(layout.absolute(file), folder)) {
      folder = parent_of(folder);
    }
  }
  return folder.empty() ? "/" : std::string(folder);
}

// A few at a time, however many steps wait for workers.
ProcessResult run_locally_in_turn(StepRun& step, const Strings& command) {
  const Hash turn = hash_of(step.output) % std::max(1U, std::thread::hardware_concurrency());
  const std::string path = step.layout.in_state(state::temporaries, fmt::format("turn-{}", turn));
  const Descriptor lock(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  TEMP_FAILURE_RETRY(flock(lock.number(), LOCK_EX));
  return run_locally(step, command);
}

// recc's own exit codes start here; those of LLVM's tools are lower, or a signal's.
constexpr int first_recc_status = 100;

ProcessResult run_through_recc(StepRun& step, const Strings& command) {
  if (join(command, " ").size() > longest_tool_command) return run_locally_in_turn(step, command);
  require_remote_server();
  Strings shipped;
  Strings installed;
  for (const std::string& file : all_inputs(step)) {
    (file.starts_with('/') ? installed : shipped).push_back(file);
  }
  // A worker has the toolchain's files, but no others by their absolute paths.
  const bool is_portable = std::ranges::all_of(installed, [&](const std::string& file) {
    return has(step.system_reads(), file) || file.ends_with(".bc");
  });
  const std::string script = write_script(step, command, installed);
  shipped.push_back(script);
  const std::string list = join(shipped, ",");
  if (!is_portable || contains(join(shipped, ""), ",") || list.size() > longest_tool_command) {
    return run_locally_in_turn(step, command);
  }

  ProcessOptions options{.environment = toolchain_environment()};
  append(options.environment,
         {"RECC_FORCE_REMOTE=1", "RECC_IGNORE_FAILURE_RESULT=1", "RECC_NO_PATH_REWRITE",
          "RECC_PRESERVE_ENV", "RECC_DONT_SAVE_OUTPUT", "RECC_DEPS_DIRECTORY_OVERRIDE",
          "RECC_DEPS_OVERRIDE=" + list, "RECC_OUTPUT_FILES_OVERRIDE=" + step.temporary(),
          "RECC_PROJECT_ROOT=" + common_folder(step.layout, shipped),
          // recc would put the user's own into the action's key.
          "RECC_REMOTE_ENV_PATH=/usr/bin:/bin", "RECC_REMOTE_ENV_LANG=C"});
  Strings call = step.context.execution.through;
  call.push_back(script);
  remove_file(step.temporary());
  ProcessResult remote = run_process(call, options);
  if (remote.ok() && is_file(step.temporary())) return remote;
  if (remote.ok() || (remote.status >= first_recc_status && remote.status < 126)) {
    throw Failure(fmt::format("remote execution failed: recc ended with status {}\n{}",
                              remote.status, trim(remote.output)),
                  "check the service that RECC_SERVER names and run ninja again, or run kgen "
                  "without --remote");
  }
  // The local run tells a mistake in the source from a worker that is set up wrongly.
  ProcessResult local = run_locally_in_turn(step, command);
  if (local.ok()) {
    fmt::print(stderr,
               "warning: this step ran locally, since it failed on a worker:\n{}\n"
               "hint: workers need the toolchain at the same path\n",
               trim(remote.output));
  }
  return local;
}

}  // namespace

void RemoteRunner::run_tool(StepRun& step) {
  report_or_throw(step, run_through_recc(step, tool_command(step)));
  note_named_files(step);
}

void RemoteRunner::compile(StepRun& step, const CompileSpec& spec) {
  const std::string depfile = step.scratch(".d");
  if (spec.headers != HeaderList::none) {
    // Only the preprocessor runs, and the compile will repeat its warnings.
    Strings scan =
        with_colour(tool_command(step, {.form = Strings{"-w", "-S", "-Xclang", "-Eonly"}}));
    append(scan, header_list_flags(depfile));
    const ProcessResult result = run_locally_in_turn(step, scan);
    if (!result.ok()) report_or_throw(step, result);
  }
  note_compile_reads(step, spec, depfile);
  report_or_throw(step, run_through_recc(step, with_colour(tool_command(step))));
}

}  // namespace kgen
