// Links code objects and looks inside them, since lld exits 0 on several wrong ones.
#include <fmt/format.h>

#include <cstddef>
#include <set>

#include "generator/actions/action.h"
#include "generator/exec/tools.h"
#include "rules/amdgpu/elf.h"
#include "rules/amdgpu/limits.h"
#include "rules/amdgpu/printf_check.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

// The kernels of the metadata that a loader would not find.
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

void check_code_object(const StepRun& step, bool must_be_exact) {
  const std::string bytes = read_file(step.temporary());
  const CodeObject object = read_code_object(bytes);
  const TargetId wanted = TargetId::parse(step.option("arch"));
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
  check_printf(bytes, object, !step.option("opencl").empty());
  std::map<std::string, long long> limits;
  for (const std::string& limit : step.options("limit")) {
    const Strings parts = split(limit, "=");
    limits[parts.at(0)] = parse_integer(parts.at(1)).value_or(0);
  }
  check_limits(object, wanted.text(), limits);
}

// The kernel would be given too few registers for such a callee.
void refuse_calls_between_objects(const StepRun& step) {
  const auto count = static_cast<size_t>(parse_integer(step.option("compiled")).value_or(0));
  std::set<std::string> defined;
  std::set<std::string> called;
  for (size_t index = 0; index < count; ++index) {
    const std::string bytes = read_file(step.inputs.at(index));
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
  Strings command = tool_command(step);
  Strings objects;
  std::erase_if(command, [&](const std::string& argument) {
    const bool is_input = has(step.inputs, argument.substr(argument.starts_with("./") ? 2 : 0));
    if (is_input && !argument.ends_with(".bc")) objects.push_back(argument);
    return is_input;
  });
  if (objects.size() < step.inputs.size()) {
    objects.insert(objects.begin(), step.scratch(".lto.o"));
    Strings generate = tool_command(step);
    generate.push_back("--lto-obj-path=" + objects[0]);
    report_or_throw(step, run_llvm_tool(step, generate));
  }
  for (size_t index = 0; index < objects.size(); ++index) {
    command.push_back(with_visible_descriptors(step, objects[index], index));
  }
  report_or_throw(step, run_llvm_tool(step, command));
}

// A precompiled header does not save the error of a toolchain function that calls host code, and
// the link then misses a symbol. This throws ToolFailed with the plain command's error.
void raise_deferred_errors(StepRun& step, const std::string& file) {
  const std::optional<Record> record = Record::load(step.layout, file);
  if (!record) return;
  if (record->source_command.empty()) {
    for (const FileUse& input : record->made) raise_deferred_errors(step, input.path);
  } else if (!record->precompiled.empty() || !step.option("through").empty()) {
    Strings command = record->source_command;
    append(command, {"-fsyntax-only", "-w"});
    report_or_throw(step, run_locally(step, command));
  }
}

}  // namespace

void run_link(StepRun& step) {
  refuse_calls_between_objects(step);
  try {
    run_recipe(step);
  } catch (const ToolFailed&) {
    if (contains(step.record.messages, "symbol: __printf_alloc")) throw unexpanded_printf();
    if (contains(step.record.messages, "undefined")) {
      for (const std::string& input : step.inputs) raise_deferred_errors(step, input);
    }
    if (!step.option("compiled").empty()) {
      fmt::print(stderr, "hint: device code links across sources only under 'rdc: true'\n");
    }
    throw;
  }
  const std::string bytes = read_file(step.temporary());
  if (!lost_kernels(bytes, read_code_object(bytes)).empty()) relink_with_visible_descriptors(step);
  check_code_object(step, true);
  step.commit();
}

void run_code_object(StepRun& step) {
  if (step.command.empty()) {
    write_file(step.temporary(), read_file(step.inputs.at(0)));
  } else {
    run_recipe(step);
  }
  check_code_object(step, false);
  step.commit();
}

void run_section(StepRun& step) {
  const std::string bytes = read_file(step.inputs.at(0));
  const std::optional<std::string_view> section = ElfFile(bytes).section(step.option("name"));
  if (section.value_or("").empty()) {
    throw Failure(fmt::format("the code object has nothing in a section '{}'", step.option("name")),
                  fmt::format("'llvm-readelf -S {}' lists its sections", step.inputs[0]));
  }
  step.commit(*section);
}

}  // namespace kgen
