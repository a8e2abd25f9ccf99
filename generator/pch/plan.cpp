#include "generator/pch/plan.h"

#include <fmt/format.h>

#include "generator/build_dir/sorted_table.h"
#include "generator/pch/header_cost.h"
#include "generator/pch/header_tree.h"
#include "rules/tools/shortcut_flags.h"

namespace kgen {

namespace {

std::string obstacle_in(const CompileOptions& options, const Toolchain& toolchain) {
  if (options.language != Language::hip) return "only HIP's headers are slow enough to gain";
  if (options.is_spirv) return "SPIR-V records its command";
  for (const char* flag : {"-include", "-nogpuinc"}) {
    if (options.debug && has(options.flags.words(), flag))
      return fmt::format("'debug' precompiles only HIP's own headers, which '{}' changes", flag);
  }
  std::string flag = obstacle_to(Shortcut::precompiled_header, options.flags.words());
  if (flag.empty()) flag = toolchain.configured_flag;
  return flag.empty() ? "" : fmt::format("'{}' is not known to be safe with one", flag);
}

}  // namespace

// Each set of flags has two headers.
bool ShortcutPlanner::has_room_for_debug(const CompileOptions& options) {
  const Hash flags =
      hash_of(SharedFlags::of(options).fixed, hash_of(Strings{options.standard, options.optimize}));
  std::set<Hash>& known = debug_flags_.at(options.for_host ? 1 : 0);
  if (known.size() < most_precompiled_headers / 2) known.insert(flags);
  return known.contains(flags);
}

void ShortcutPlanner::examine(Compilation& compilation, Emit emit, bool has_generated_headers) {
  const CompileOptions& options = compilation.options;
  if (compilation.obstacle.empty()) compilation.obstacle = obstacle_in(options, builder_.toolchain);
  if (!compilation.obstacle.empty()) return;
  SourceOpening opening = scanner_.opening(compilation.path, ScanFlags::of(options.flags.words()));
  compilation.code_cost = header_cost::of_code(opening.size);
  // Debug information holds a checksum of the source, so no edit would stop between the two ends.
  if (options.debug) {
    if (!has_room_for_debug(options))
      compilation.obstacle = "too many debug builds differ in their flags";
    return;
  }

  compilation.leading_includes = std::move(opening.includes);
  // Generated files may not exist yet, and the graph should not change once they do.
  const bool is_heavy = has_generated_headers || header_cost::is_worth_splitting(opening.size);
  compilation.splits = is_heavy && emit == Emit::object &&
                       obstacle_to(Shortcut::split, options.flags.words()).empty();
}

void ShortcutPlanner::add_steps() { plan_precompiled_headers(builder_, scanner_); }

void ShortcutPlanner::add_table() {
  Strings lines;
  for (const Step& step : builder_.graph.steps) {
    if (step.precompiled == nullptr) continue;
    lines.push_back(fmt::format("{}\t{}\t{}", step.output, step.precompiled->output,
                                cache_role_of(step).precompiled_gate));
  }
  builder_.graph.files[builder_.layout.in_state(state::precompiled_plan)] =
      sorted_table(std::move(lines));
}

}  // namespace kgen
