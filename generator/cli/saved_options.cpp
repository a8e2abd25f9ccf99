#include "generator/cli/saved_options.h"

#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/session.h"
#include "generator/ninja/manifest.h"
#include "generator/ninja/syntax.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {

bool names_a_build(const Options& asked) {
  const std::string build_dir = existing_build_dir(asked);
  if (!is_file(build_dir + "/.kgen/layout")) return false;
  // ./build may be another project's.
  return !asked.build_dir.empty() || !is_file("kgen.yaml") ||
         Layout::load_in_place(build_dir).source_dir == real_path(".");
}

Options saved_options(const Options& asked) {
  const Layout layout = Layout::load_in_place(existing_build_dir(asked));
  const std::string manifest =
      is_file(layout.build_dir + "/build.ninja") ? layout.in_build("build.ninja") : "build.ninja";
  const ProcessResult result =
      run_process({"ninja", "-f", manifest, "-t", "commands", "-s", "./" + manifest},
                  {.folder = layout.ninja_dir});
  if (!result.ok() || !contains(result.output, " --regenerate")) {
    throw Failure(fmt::format("cannot tell how '{}' was generated: {}", layout.build_dir,
                              trim(result.output)),
                  "run kgen again");
  }
  // An older kgen's command has no such start.
  const size_t start = result.output.find(check_command_start);
  Strings command = ninja::split_arguments(
      result.output.substr(start == std::string::npos ? 0 : start + check_command_start.size()));
  std::erase(command, "exec");
  Options options = parse_generation(command);
  // The command's paths are from Ninja's folder.
  options.project = join_path(layout.ninja_dir, options.project);
  for (std::string& folder : options.join) folder = join_path(layout.ninja_dir, folder);
  options.build_dir = layout.ninja_dir;
  if (layout.build_dir != layout.ninja_dir) {
    options.subninja = relative_path(layout.build_dir, layout.ninja_dir);
  }
  options.json = asked.json;
  options.target = asked.target;
  return options;
}

}  // namespace kgen
