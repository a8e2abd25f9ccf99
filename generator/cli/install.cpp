// kgen install
#include "generator/build_dir/install.h"

#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/run_ninja.h"
#include "generator/cli/session.h"
#include "generator/project/scalars.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {

void command_install(const Options& options) {
  const std::string build_dir = existing_build_dir(options);
  const Layout layout = Layout::load_in_place(build_dir);
  if (!options.no_build) bring_up_to_date(layout, {});
  OutputList list = read_outputs_json(build_dir);

  Strings components;
  for (const auto* entries : {&list.outputs, &list.files}) {
    for (const ListedOutput& output : *entries) {
      if (!output.component.empty()) append_new(components, output.component);
    }
  }
  for (const std::string& component : options.components) {
    if (has(components, component)) continue;
    throw Failure(fmt::format("there is no component '{}'", component),
                  choice_hint(component, components, "the components are"));
  }
  const auto is_left_out = [&](const ListedOutput& output) {
    return output.install_path.empty() ||
           (!options.components.empty() && !has(options.components, output.component));
  };
  std::erase_if(list.outputs, is_left_out);
  std::erase_if(list.files, is_left_out);
  if (list.outputs.empty() && list.files.empty()) {
    return fmt::print("Nothing to install: no target has an 'install' key.\n");
  }

  Strings paths;
  for (const ListedOutput& output : list.outputs) paths.push_back(output.path);
  if (!options.no_build) bring_up_to_date(layout, paths);
  const std::string prefix =
      options.install_prefix.empty() ? list.install_prefix : real_path(options.install_prefix);
  install_outputs(list, build_dir, environment_variable("DESTDIR") + prefix);
}

}  // namespace kgen
