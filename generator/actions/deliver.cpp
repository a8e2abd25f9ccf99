// Puts a whole result in its place: from the cache's entry, or from its steps and into the cache.
#include <fmt/format.h>

#include "generator/actions/action.h"
#include "generator/actions/cache_store.h"
#include "generator/actions/checkout.h"
#include "generator/actions/evidence.h"
#include "rules/system/failure.h"

namespace kgen {
namespace {

void deliver_recalled(StepRun& step, const std::string& path, std::string_view packed) {
  const std::optional<CacheEntry> entry = CacheEntry::unpack(packed);
  if (!entry) throw Failure(fmt::format("'{}' is damaged", path), "remove it, and run ninja again");
  fmt::print(stderr, "{}", entry->messages);
  step.inputs = {path};
  step.commit(entry->output);
}

void deliver_built(StepRun& step, const KeptResult& result) {
  step.inputs = {result.built};
  step.commit(read_file(result.built));

  const std::string packed = entry_from_records(step.layout, result);
  const std::optional<CacheEntry> entry = CacheEntry::unpack(packed);
  if (!entry) return;
  Checkout checkout;
  CacheStore store(step);
  store.put(checkout.latest_key(result), packed);
  store.put(checkout.exact_key(result, *entry), packed);
}

}  // namespace

void run_deliver(StepRun& step) {
  const KeptResult result = KeptResult::parse(step.all_options()).at(0);
  const std::string path = result.entry_path(step.layout);
  const std::string packed = read_file(path);
  if (packed.empty()) return deliver_built(step, result);
  deliver_recalled(step, path, packed);
}

}  // namespace kgen
