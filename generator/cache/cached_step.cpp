#include "generator/cache/cached_step.h"

#include "generator/cache/result_cache.h"
#include "generator/exec/tools.h"
#include "rules/tools/clang.h"

namespace kgen {
namespace {

CacheUnit result_of(const StepRun& step) {
  const Hash tools = hash_of(step.context.arch, step.context.execution.release);
  CacheUnit result{.recipe = hash_of(step.spec, hash_of(step.command, tools)),
                   .output = step.output,
                   .built = step.output};
  for (const Strings* paths : {&step.inputs, &step.also_reads()}) {
    for (const std::string& path : *paths) append_new(result.sources, path);
  }
  return result;
}

}  // namespace

void run_cached(StepRun& step, const std::function<void(StepRun&)>& run) {
  Lookup lookup{result_of(step)};
  ResultCache cache(step);
  cache.find({&lookup});
  if (lookup.entry) {
    adopt_inputs(step, *lookup.entry);
    // It may be run, so it does not come from the cache.
    step.record.source_command = source_command(step);
    return commit_entry(step, *lookup.entry);
  }
  run(step);
  ResultCache(step).keep(lookup.result);
}

}  // namespace kgen
