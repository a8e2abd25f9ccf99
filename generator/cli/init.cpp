// kgen init
#include <fmt/format.h>

#include <filesystem>

#include "generator/cli/commands.h"
#include "generator/cli/session.h"
#include "generator/cli/shell_text.h"
#include "generator/cli/starter.h"
#include "generator/cli/terminal.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

void refuse_existing(const std::string& path) {
  if (!std::filesystem::exists(std::filesystem::symlink_status(path))) return;
  throw Failure(fmt::format("'{}' exists, and kgen will not overwrite it", path),
                "name a new folder, as in 'kgen init demo'");
}

// The environment chooses the toolchain again by itself, but options do not.
std::string next_commands(const Options& options, const Toolchain& toolchain) {
  Strings generate{"kgen"};
  if (options.chooses_toolchain()) append(generate, toolchain.pinned_arguments);
  const std::string enter =
      options.project == "." ? "" : shell_text({"cd", options.project}) + " && ";
  return enter + shell_text(generate) + " && ninja";
}

}  // namespace

void command_init(const Options& options) {
  const std::string project_file = join_path(options.project, "kgen.yaml");
  if (is_file(options.project)) refuse_existing(options.project);
  refuse_existing(project_file);
  const ToolchainRequest request = toolchain_request(options, "");
  const Toolchain toolchain = find_toolchain(request);
  remember_toolchain(request, toolchain);

  Diagnostics notes;
  Problem last;
  for (const Starter& starter : starters | std::views::take(3)) {
    // One of the usual architectures stands for all in the trial.
    const Strings usual = starter.usual_archs(toolchain);
    const bool is_chosen = !options.archs.empty() || usual.empty();
    const StarterTrial trial =
        try_starter(starter, toolchain, is_chosen ? options.archs : Strings{usual[0]});
    if (trial.problem) {
      last = *trial.problem;
      notes.add({.severity = Severity::note,
                 .message = fmt::format("not starting in {}: {}", starter.language, last.message),
                 .hint = last.hint});
      continue;
    }
    const std::string source = join_path(options.project, starter.file);
    refuse_existing(source);
    write_file(real_path(source), starter.source);
    write_file(real_path(project_file), starter.project_text(is_chosen ? trial.built : usual));
    print_diagnostics(notes);
    return fmt::print("Wrote {} and {}. Build them with:\n\n  {}\n", project_file, source,
                      next_commands(options, toolchain));
  }
  throw Failure(last.message, last.hint.empty() ? "run 'kgen doctor'" : last.hint);
}

}  // namespace kgen
