// Takes one architecture's device code out of a prebuilt -fgpu-rdc object or archive.
#include <fmt/format.h>

#include "generator/actions/library_actions.h"
#include "generator/exec/tools.h"
#include "rules/base/failure.h"

namespace kgen {

void run_extract_bitcode(StepRun& step, const ExtractBitcodeSpec& spec) {
  const std::string& path = step.inputs.at(0);
  const RdcCode code = read_rdc_code(path, spec.packager);
  for (const std::string& file : code.files) step.note_read(file);
  // Generation has not seen a file that the build makes. lld and llvm-link take an empty input.
  if (!code.driver) return step.commit("");
  require_driver(*code.driver, spec.driver, path);

  Strings modules;
  for (const DeviceImage* image : code.images_for(TargetId::parse(step.context.arch))) {
    modules.push_back(step.scratch(fmt::format(".{}.bc", modules.size())));
    write_file(modules.back(), image->bitcode);
  }
  if (modules.empty()) {
    throw Failure(fmt::format("'{}' has no device code for {}", path, step.context.arch),
                  "compile it for that architecture too");
  }
  report_or_throw(step, run_locally(step, tool_command(step, {.inputs = modules})));
  step.commit();
}

}  // namespace kgen
