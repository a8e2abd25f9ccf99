// kind: host_object
#include "generator/plan/host_contents.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/rdc_objects.h"
#include "rules/tools/lld.h"

namespace kgen {
namespace {

bool is_one_object(const HostContents& contents) {
  return contents.files.size() == 1 && contents.files[0].type == FileType::host_object;
}

void add_bitcode(Planner& planner, const Output& output, HostContents& contents) {
  const std::string host = is_one_object(contents)
                               ? contents.files[0].path
                               : planner.add(planner.step(join_host_objects(planner.toolchain),
                                                          paths_of(contents.files), output.arch));
  contents.files = {
      {plan_standard_object(planner, output, planner.target().name, host, contents.bitcode)}};
}

void plan_output(Planner& planner, const Output& output, HostContents& contents) {
  const std::string path = planner.path(output);
  if (is_one_object(contents) && planner.redirect_last_step(contents.files[0].path, path)) {
    std::ranges::replace(contents.parts.objects, contents.files[0], HostFile{path});
    return;
  }
  Rule rule = is_one_object(contents)
                  ? Rule::of(CopySpec(), {.title = "COPY", .makes = FileType::host_object})
                  : Rule::of(ToolSpec(), join_host_objects(planner.toolchain));
  planner.add(output_step(planner, output, std::move(rule), contents));
}

}  // namespace

void plan_host_object(Planner& planner) {
  for (const Output& output : planner.target().outputs) {
    HostContents contents = plan_host_contents(planner, output, Packing::whole);
    if (!contents.bitcode.empty()) add_bitcode(planner, output, contents);
    plan_output(planner, output, contents);
    add_host_artifact(planner, output, std::move(contents));
  }
}

}  // namespace kgen
