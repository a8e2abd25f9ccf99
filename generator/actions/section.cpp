// Writes one section of a code object.
#include <fmt/format.h>

#include "generator/actions/action.h"
#include "rules/amdgpu/elf.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {

void run_section(StepRun& step, const SectionSpec& spec) {
  const std::string bytes = read_file(step.inputs.at(0));
  const std::optional<std::string_view> section = ElfFile(bytes).section(spec.name);
  if (section.value_or("").empty()) {
    throw Failure(fmt::format("the code object has nothing in a section '{}'", spec.name),
                  fmt::format("'llvm-readelf -S {}' lists its sections", step.inputs[0]));
  }
  step.commit(*section);
}

}  // namespace kgen
