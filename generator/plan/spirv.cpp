#include "generator/plan/spirv.h"

#include <fmt/format.h>

#include "rules/base/process.h"
#include "rules/tools/cc1.h"
#include "rules/tools/llvm_link.h"

namespace kgen {

std::string plan_spirv(Planner& planner, const Unit& unit, bool rdc, std::string output) {
  const PlainCall& call = later_steps_of(planner, unit, unit.settings(planner.target()));
  if (call.translator.empty() || !find_program(call.translator[0])) {
    planner.require(Problem{fmt::format("this clang cannot write {}", spirv_chip),
                            "install llvm-spirv, or with LLVM 22 add the flag -use-spirv-backend"},
                    unit.arch->where);
  }
  Strings modules;
  for (const Source* source : unit.sources) {
    modules.push_back(compile_source(planner, unit, *source, rdc ? Emit::bitcode : Emit::lto_object,
                                     linked_version(planner, unit)));
  }
  append(modules, paths_of(unit.modules));
  append(modules, paths_of(unit.libraries));
  const std::string linked =
      planner.add(planner.step(link_bitcode(planner.toolchain), modules, unit.arch));
  return planner.add(
      planner.step(translate_to_spirv(call), {linked}, unit.arch, std::move(output)));
}

}  // namespace kgen
