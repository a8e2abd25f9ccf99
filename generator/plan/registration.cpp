#include "generator/plan/registration.h"

#include "generator/plan/plain_calls.h"
#include "rules/tools/cc1.h"
#include "rules/tools/lld.h"
#include "rules/tools/objcopy.h"
#include "rules/tools/offload_wrapper.h"

namespace kgen {
namespace {

// With the old offload driver, each object registers its own kernels and names the bundle.
std::string plan_stub(Planner& planner, const Arch* arch, const PlainCall& host,
                      const std::string& bundle, const Strings& rdc_objects) {
  Recipe text =
      recipe_for(Tool::clang, "STUB", FileType::preprocessed, Work::open, planner.toolchain);
  Step object = planner.step(
      compile_for_host(host, "c++-cpp-output"),
      {planner.add(planner.step(FatBinaryStubSpec{bundle}, std::move(text), rdc_objects, arch))},
      arch);
  object.also_reads = {bundle};
  return planner.add(std::move(object));
}

// With the new one, each only lists them in a section, and the wrapper registers all that it holds.
std::string plan_wrapper(Planner& planner, const Arch* arch, const PlainCall& host,
                         const std::string& bundle) {
  planner.require(offload_wrapper_problem(planner.toolchain));
  const std::string module =
      planner.add(planner.step(wrap_bundle(planner.toolchain, host.triple()), {bundle}, arch));
  return planner.add(planner.step(compile_for_host(host, "ir"), {module}, arch));
}

}  // namespace

void plan_registration(Planner& planner, const Arch* arch, const std::string& bundle,
                       const Strings& rdc_objects, std::vector<HostFile>& inputs) {
  const Target& target = planner.target();
  const PlainCall& host = host_call(planner, *target.content_for(arch)->settings, true);
  if (!host.uses_new_driver()) {
    return inputs.push_back({plan_stub(planner, arch, host, bundle, rdc_objects)});
  }
  const std::string wrapper = plan_wrapper(planner, arch, host, bundle);
  if (is_among(target.kind, kinds::loaded)) return inputs.push_back({wrapper});

  // Nothing refers to the wrapper, so a link would leave it in an archive. And in a program with
  // two such libraries, each wrapper must see only its own entries.
  Strings members = rdc_objects;
  members.push_back(wrapper);
  const std::string joined =
      planner.add(planner.step(join_host_objects(planner.toolchain), members, arch));
  const std::string suffix = to_hex(hash_of(target.name, hash_of(planner.project.name)));
  std::erase_if(inputs, [&](const HostFile& input) { return has(rdc_objects, input.path); });
  inputs.push_back({planner.add(
      planner.step(rename_offload_entries(planner.toolchain, suffix), {joined}, arch))});
}

}  // namespace kgen
