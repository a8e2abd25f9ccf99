#include "generator/cache/launcher_runner.h"

#include <set>
#include <utility>

#include "generator/cache/toolchain_shadows.h"
#include "generator/exec/assembler_reads.h"
#include "generator/exec/header_reads.h"
#include "generator/exec/tools.h"
#include "rules/base/paths.h"
#include "rules/toolchain/find.h"

namespace kgen {
namespace {

// The same compile in words that the caches accept and can preprocess with.
Strings cacheable(const StepRun& step, const CompileSpec& spec, const std::string& depfile) {
  Filling filling;
  if (spec.is_unlinked_hip) filling.form = {"-c", "-fhip-emit-relocatable"};
  Strings words = with_colour(tool_command(step, filling));
  // A cache keeps only the depfile that -MF names, and clang 22 writes only the other.
  // Where both name a target, ccache takes the first for a file.
  append(words, {"-MD", "-MF", depfile, "-MQ", step.inputs.at(0)});
  append(words, header_list_flags(depfile));
  Strings joined;
  for (size_t index = 0; index < words.size(); ++index) {
    // sccache gives up on most of what follows a separate -Xclang.
    const bool takes_next = words[index] == "-Xclang" && index + 1 < words.size();
    joined.push_back(takes_next ? "-Xclang=" + words[++index] : words[index]);
  }
  return joined;
}

// Clang lists in `job_log` the jobs that it runs, and a cache that hits runs none.
ProcessResult call(StepRun& step, const Strings& command, Hash key, const std::string& job_log) {
  Strings words = step.context.execution.through;
  append(words, command);
  // Clang ignores it and the caches hash it.
  words.push_back("-frandom-seed=" + to_hex(key));
  Strings environment = launcher_environment();
  if (step.context.execution.logs_jobs) {
    append(environment, {"CC_PRINT_OPTIONS=1", "CC_PRINT_OPTIONS_FILE=" + job_log});
  }
  ProcessResult result = join(words, " ").size() > longest_tool_command
                             ? run_locally(step, command, environment)
                             : run_process(words, {.environment = environment});
  if (!result.ok()) report_or_throw(step, result);
  return result;
}

void add_shadowing_headers(const StepRun& step, const ToolchainShadows& toolchain,
                           std::set<std::string>& headers) {
  InputChecker checker;
  for (const InputManifest& manifest : step.own_inputs(checker)) {
    const bool is_open = !manifest.search.open_folders.empty();
    for (const std::string& path : manifest.found.unread) {
      if (is_open || (!step.layout.is_system(real_path(path)) && !has(step.project_reads(), path)))
        headers.insert(path);
    }
  }
  for (std::string& path : toolchain.reachable_but_unread(step)) headers.insert(std::move(path));
}

}  // namespace

Strings launcher_environment() {
  Strings environment = toolchain_environment();
  // Commands name no folder of the checkout, so there is nothing to rewrite or to tell apart.
  append(environment,
         {"CCACHE_SLOPPINESS=", "CCACHE_IGNOREOPTIONS=", "CCACHE_BASEDIR=", "CCACHE_HASHDIR",
          "CCACHE_NOHASHDIR=1", "CCACHE_HARDLINK", "CCACHE_NOHARDLINK=1"});
  // The tools speak one language, and ccache would tell locales apart.
  append(environment, {"LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"});
  // The depfile of a single pass is complete, and unlike preprocessed text it covers every byte.
  append(environment, {"CCACHE_NODEPEND", "CCACHE_DEPEND=1"});
  return environment;
}

void LauncherRunner::compile(StepRun& step, const CompileSpec& spec) {
  const std::string depfile = step.scratch(".d");
  const Strings words = cacheable(step, spec, depfile);
  Strings unseen = named_files(step);
  append(unseen, step.also_reads());
  unseen.push_back(step.inputs.at(0));
  step.note_read(step.inputs[0]);
  const ToolchainShadows toolchain(step, spec.implied_folders);
  const auto key_of_files = [&] {
    return hash_of(toolchain.contested(), content_key(step, unseen));
  };
  // One that a later call has read stays, or the key would be that of the first call again.
  std::set<std::string> shadowing_headers;
  // Only the list of headers tells what else the key must cover, so a hit may take more calls.
  for (Hash key = key_of_files();;) {
    const std::string job_log = step.scratch(".jobs");
    const ProcessResult result = call(step, words, key, job_log);
    note_headers(step, step.command, depfile);
    append(step.include_dirs, spec.implied_folders);
    const auto known = std::ssize(step.project_reads());
    note_assembler_files(step, true);
    if (contains(try_read_file(job_log).value_or(""), step.temporary() + "\"")) {
      return report_or_throw(step, result);
    }
    unseen.insert(unseen.end(), step.project_reads().begin() + known, step.project_reads().end());
    add_shadowing_headers(step, toolchain, shadowing_headers);
    const Hash full_key =
        hash_of(Strings(shadowing_headers.begin(), shadowing_headers.end()), key_of_files());
    if (std::exchange(key, full_key) == full_key) return report_or_throw(step, result);
  }
}

}  // namespace kgen
