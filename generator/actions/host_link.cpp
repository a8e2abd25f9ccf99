// Links a program or a shared library, and keeps the SDK out of one that does not use it.
#include <fmt/format.h>

#include <filesystem>

#include "generator/actions/library_actions.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/tools/run_path.h"

namespace kgen {
namespace {

// Under the new offload driver, such a link would succeed and register no kernel.
void refuse_unlinked_device_code(const HostLinkSpec& spec) {
  for (const std::string& path : spec.unseen_files) {
    if (!read_rdc_code(path, spec.packager).driver) continue;
    throw Failure(fmt::format("'{}' holds device code that is not linked yet", path),
                  "set 'rdc: true' on the target that names it");
  }
}

// Only the link tells whether host code calls the HIP runtime.
void drop_unused_folder(const std::string& path, const std::string& folder) {
  std::string bytes = read_file(path);
  const auto is_there = [&](const std::string& name) { return is_file(join_path(folder, name)); };
  Strings folders = run_path_of(bytes);
  if (std::ranges::any_of(needed_libraries(bytes), is_there) || std::erase(folders, folder) == 0) {
    return;
  }
  shorten_run_path(bytes, folders);
  const std::filesystem::perms permissions = std::filesystem::status(path).permissions();
  write_file(path, bytes);
  std::filesystem::permissions(path, permissions);
}

}  // namespace

void run_host_link(StepRun& step, const HostLinkSpec& spec) {
  refuse_unlinked_device_code(spec);
  step.runner->run_tool(step);
  if (!spec.sdk_folder.empty()) drop_unused_folder(step.temporary(), spec.sdk_folder);
  step.commit();
}

}  // namespace kgen
