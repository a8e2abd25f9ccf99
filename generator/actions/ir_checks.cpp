#include "generator/actions/ir_checks.h"

#include <fmt/format.h>

#include "generator/actions/tools.h"
#include "rules/system/failure.h"
#include "rules/target_id.h"

namespace kgen {
namespace {

// Each text between `before` and the next `end`.
Strings values_after(std::string_view text, std::string_view before, char end) {
  Strings values;
  for (size_t at = 0; (at = text.find(before, at)) != std::string_view::npos;) {
    at += before.size();
    append_new(values, std::string(text.substr(at, text.find(end, at) - at)));
  }
  return values;
}

}  // namespace

void check_foreign_ir(StepRun& step, Strings command) {
  std::erase(command, "-c");
  append(command, {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-w"});
  pass_on(run_llvm_tool(step, command));
  const std::string text = read_file(step.draft());
  const std::string& file = step.inputs.at(0);
  const TargetId id = TargetId::parse(step.option("arch"));

  for (const std::string& chip : values_after(text, R"("target-cpu"=")", '"')) {
    if (chip == id.chip || chip.empty() || chip == "generic") continue;
    throw Failure(
        fmt::format("'{}' was compiled for {}, not {}", file, chip, id.chip),
        "give each architecture its own file, with $(arch) in the path or with 'only_archs'");
  }
  const std::string wanted = step.option("foreign-ir");
  for (const std::string& version : values_after(text, R"(_code_object_version", i32 )", '}')) {
    if (version == wanted + "00") continue;
    throw Failure(fmt::format("'{}' has code object version {}, but the target has {}", file,
                              version[0], wanted),
                  fmt::format("set 'code_object_version: {}'", version[0]));
  }
}

}  // namespace kgen
