// Links a code object.
#include <fmt/format.h>

#include <cstddef>
#include <set>

#include "generator/actions/action.h"
#include "generator/actions/code_object.h"
#include "generator/exec/tools.h"
#include "rules/amdgpu/elf.h"
#include "rules/amdgpu/printf_check.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

// The kernel would be given too few registers for such a callee.
void refuse_calls_between_objects(const StepRun& step, size_t count) {
  std::set<std::string> defined;
  std::set<std::string> called;
  for (size_t index = 0; index < count; ++index) {
    const std::string bytes = read_file(step.tool_inputs.at(index));
    for (const ElfSymbol& symbol : ElfFile(bytes).symbols()) {
      if (!symbol.defined) called.emplace(symbol.name);
      if (symbol.defined && symbol.type == STT_FUNC && symbol.binding != STB_LOCAL) {
        defined.emplace(symbol.name);
      }
    }
  }
  for (const std::string& name : called) {
    if (!defined.contains(name)) continue;
    throw Failure(fmt::format("'{}' is called from another source than its own", demangle(name)),
                  "set 'rdc: true' on the target, so that device code links across sources");
  }
}

// A copy of an object in which every descriptor is exported.
std::string with_visible_descriptors(StepRun& step, const std::string& path, size_t number) {
  const std::string bytes = read_file(path);
  if (!ElfFile::is_elf(bytes)) return path;
  std::string fixed = bytes;
  for (const ElfSymbol& symbol : ElfFile(bytes).symbols()) {
    if (symbol.name.ends_with(".kd") && symbol.binding != STB_LOCAL) {
      fixed.at(symbol.entry_offset + offsetof(Elf64_Sym, st_other)) = STV_PROTECTED;
    }
  }
  std::string copy = step.scratch(fmt::format(".{}.o", number));
  write_file(copy, fixed);
  return copy;
}

// Before LLVM 21, a C kernel that is declared hidden hides its descriptor too.
void relink_with_visible_descriptors(StepRun& step) {
  Strings objects = step.tool_inputs;
  std::erase_if(objects,
                [](const std::string& path) { return read_start(path).starts_with("BC\xC0\xDE"); });
  if (objects.size() < step.inputs.size()) {
    objects.insert(objects.begin(), step.scratch(".lto.o"));
    Strings generate = tool_command(step);
    generate.push_back("--lto-obj-path=" + objects[0]);
    report_or_throw(step, run_locally(step, generate));
  }
  for (size_t index = 0; index < objects.size(); ++index) {
    objects[index] = with_visible_descriptors(step, objects[index], index);
  }
  report_or_throw(step, run_locally(step, tool_command(step, {.inputs = objects})));
}

// A precompiled header does not save the error of a toolchain function that calls host code, and
// the link then misses a symbol. This throws ToolFailed with the plain command's error.
void raise_deferred_errors(StepRun& step, const std::string& file, std::set<std::string>& seen) {
  if (!seen.insert(file).second) return;
  const std::optional<Record> record = Record::load(step.layout, file);
  if (!record) return;
  if (record->source_command.empty()) {
    for (const FileUse& input : record->made) raise_deferred_errors(step, input.path, seen);
  } else if (!record->precompiled.empty() || step.context.execution.route == Route::cached) {
    Strings command = record->source_command;
    append(command, {"-fsyntax-only", "-w"});
    report_or_throw(step, run_locally(step, command));
  }
}

}  // namespace

void run_link(StepRun& step, const LinkSpec& spec) {
  refuse_calls_between_objects(step, spec.separate_objects);
  try {
    step.runner->run_tool(step);
  } catch (const ToolFailed&) {
    if (contains(step.record.messages, "symbol: __printf_alloc")) throw unexpanded_printf();
    if (contains(step.record.messages, "undefined")) {
      std::set<std::string> seen;
      for (const std::string& input : step.inputs) raise_deferred_errors(step, input, seen);
    }
    if (spec.separate_objects != 0) {
      fmt::print(stderr, "hint: device code links across sources only under 'rdc: true'\n");
    }
    throw;
  }
  const std::string bytes = read_file(step.temporary());
  if (!lost_kernels(bytes, read_code_object(bytes)).empty()) relink_with_visible_descriptors(step);
  check_code_object(step, spec, true);
  step.commit();
}

}  // namespace kgen
