// kind: executable
#include "generator/plan/host_link.h"
#include "generator/plan/kinds/kinds.h"

namespace kgen {

void plan_executable(Planner& planner) {
  for (const Output& output : planner.target().outputs) {
    HostContents contents = plan_host_contents(planner, output, Packing::needed);
    Strings build_run_path = plan_host_link(planner, output, contents);
    add_host_artifact(planner, output, std::move(contents)).build_run_path =
        std::move(build_run_path);
  }
}

}  // namespace kgen
