// kind: static_library
#include "generator/plan/archive_members.h"
#include "generator/plan/host_contents.h"
#include "generator/plan/kinds/kinds.h"
#include "rules/tools/ar.h"

namespace kgen {

void plan_static_library(Planner& planner) {
  for (const Output& output : planner.target().outputs) {
    HostContents contents = plan_host_contents(planner, output, Packing::members);
    rename_repeated_members(planner, output, contents.files);
    planner.add(
        output_step(planner, output, Rule::of(ToolSpec(), archive(planner.toolchain)), contents));
    add_host_artifact(planner, output, std::move(contents));
  }
}

}  // namespace kgen
