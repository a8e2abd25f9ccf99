#include "generator/actions/code_object.h"

#include <fmt/format.h>

#include <set>

#include "generator/actions/action.h"
#include "rules/amdgpu/elf.h"
#include "rules/amdgpu/limits.h"
#include "rules/amdgpu/printf_check.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {

Strings lost_kernels(const std::string& bytes, const CodeObject& object) {
  std::set<std::string_view> exported;
  for (const ElfSymbol& symbol : ElfFile(bytes).dynamic_symbols()) {
    if (symbol.defined) exported.insert(symbol.name);
  }
  Strings lost;
  for (const Kernel& kernel : object.kernels) {
    if (!exported.contains(kernel.descriptor)) lost.push_back(demangle(kernel.name));
  }
  return lost;
}

void check_code_object(const StepRun& step, const LinkSpec& spec, bool must_be_exact) {
  const std::string bytes = read_file(step.temporary());
  const CodeObject object = read_code_object(bytes);
  const TargetId wanted = TargetId::parse(step.context.arch);
  // Without a function to carry them, the features are not recorded.
  const bool is_exact = must_be_exact && !object.kernels.empty();
  if (object.target && (is_exact ? *object.target != wanted : !object.target->serves(wanted))) {
    throw Failure(fmt::format("the code is for {}, not {}", object.target->text(), wanted.text()),
                  "look for a prebuilt input, a directive or a flag that names another target");
  }
  const Strings lost = lost_kernels(bytes, object);
  if (!lost.empty()) {
    throw Failure(fmt::format("a loader would not find the kernel {}", join(lost, ", ")),
                  "a kernel cannot be 'static', and a version script must export '*.kd'");
  }
  check_printf(bytes, object, spec.has_opencl);
  std::map<std::string, long long> limits;
  for (const KernelLimit& limit : spec.limits) limits[limit.figure] = limit.ceiling;
  check_limits(object, wanted.text(), limits);
}

void run_code_object(StepRun& step, const CodeObjectSpec& spec) {
  if (step.command.empty()) {
    write_file(step.temporary(), read_file(step.inputs.at(0)));
  } else {
    step.runner->run_tool(step);
  }
  check_code_object(step, {spec.limits}, false);
  step.commit();
}

}  // namespace kgen
