// Puts a whole result in its place: from the cache's entry, or from its steps and into the cache.
#include <fmt/format.h>

#include "generator/cache/cache_unit.h"
#include "generator/cache/result_cache.h"
#include "rules/base/failure.h"

namespace kgen {

void run_materialize(StepRun& step, const MaterializeSpec& spec) {
  const CacheUnit& result = spec.unit;
  const std::string path = result.entry_path(step.layout);
  const std::string packed = read_file(path);
  if (packed.empty()) {
    step.inputs = {result.built};
    step.commit(read_file(result.built));
    return ResultCache(step).keep(result);
  }
  const std::optional<CacheEntry> entry = CacheEntry::unpack(packed);
  if (!entry || entry->recipe != result.recipe) {
    remove_file(path);
    throw Failure(fmt::format("'{}' did not hold this result", path), "run ninja again");
  }
  step.inputs = {path};
  commit_entry(step, *entry);
}

}  // namespace kgen
