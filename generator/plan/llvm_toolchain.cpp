// kind: llvm_toolchain
#include "generator/plan/llvm_toolchain.h"

#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/kinds.h"
#include "rules/llvm_build/cache_file.h"
#include "rules/llvm_build/check.h"
#include "rules/llvm_build/commands.h"
#include "rules/system/files.h"
#include "rules/system/paths.h"
#include "rules/system/process.h"

namespace kgen {
namespace {

std::string prefix_of(const Project& project, const Target& toolchain) {
  return normal_path(join_path(project.build_dir, toolchain.outputs.at(0).path));
}

const Target* first_toolchain(const Project& project) {
  const auto found = std::ranges::find_if(project.targets, [](const Target& target) {
    return target.kind == Kind::llvm_toolchain && !target.outputs.empty();
  });
  return found == project.targets.end() ? nullptr : &*found;
}

}  // namespace

bool awaits_own_toolchain(const Planner& planner) {
  const Target* own = first_toolchain(planner.project);
  return own != nullptr && is_among(planner.target().kind, kinds::compiled | kinds::embed) &&
         !is_inside(planner.toolchain.llvm_root, prefix_of(planner.project, *own));
}

std::string own_toolchain_hint(const Planner& planner) {
  const Target& own = *first_toolchain(planner.project);
  return fmt::format("run 'ninja {}', then kgen with another -B and --rocm-path {}", own.name,
                     prefix_of(planner.project, own));
}

void plan_llvm_toolchain(Planner&) { refuse({}, "llvm_toolchain is not built yet", ""); }

}  // namespace kgen
