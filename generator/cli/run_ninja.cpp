#include "generator/cli/run_ninja.h"

#include <fmt/format.h>

#include "generator/build_dir/adopted_paths.h"
#include "generator/ninja/manifest.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/process.h"

namespace kgen {

void bring_up_to_date(const Layout& layout, const Strings& outputs, const Strings& ninja_options) {
  constexpr size_t most_goals = 2000;
  const bool has_parent = is_file(layout.ninja_dir + "/build.ninja");
  const std::string own =
      is_file(layout.build_dir + "/build.ninja") ? layout.in_build("build.ninja") : "build.ninja";
  const bool adopted = is_adopted(layout.build_dir);
  const std::string top = adopted      ? adopted_manifest(layout.build_dir)
                          : has_parent ? "build.ninja"
                                       : own;
  Strings goals;
  // Ninja checks the file that it is given in any case, but a parent need not pass that on.
  if (outputs.empty() || (!adopted && top != own)) goals.push_back(adopted ? top : own);
  for (const std::string& output : outputs) goals.push_back(layout.in_build(output));
  for (size_t first = 0; first < goals.size(); first += most_goals) {
    Strings command{"ninja", "-f", top};
    append(command, ninja_options);
    command.emplace_back("--");
    command.insert(command.end(), goals.begin() + static_cast<long>(first),
                   goals.begin() + static_cast<long>(std::min(goals.size(), first + most_goals)));
    const ProcessResult result = run_process(command, {.folder = layout.ninja_dir});
    for (const std::string& line : split(result.output, "\n")) {
      if (line != "ninja: no work to do." && !line.ends_with(check_label))
        fmt::print(stderr, "{}\n", line);
    }
    if (!result.ok()) {
      throw Failure("the build failed", "fix it, or pass --no-build to use the files as they are");
    }
  }
}

}  // namespace kgen
