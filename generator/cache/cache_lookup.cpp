// Asks the compiler cache for several whole results, and tells Ninja which must be built instead.
// Its own output is the count of its misses so far, then the key of each result that is missed.
#include <fmt/format.h>

#include <future>

#include "generator/cache/cache_unit.h"
#include "generator/cache/result_cache.h"
#include "generator/graph/graph.h"
#include "generator/ninja/dyndep.h"

namespace kgen {
namespace {

// Precompiling costs about what it saves on this many compiles. A fresh checkout with one edit
// needs none; a cold cache or a day's work does.
constexpr size_t misses_worth_precompiling = 3;

class CacheLookup {
 public:
  CacheLookup(StepRun& step, const CacheLookupSpec& spec) : step_(step), spec_(spec), cache_(step) {
    Strings outputs;
    for (const CacheUnit& result : spec.units) {
      outputs.push_back(result.output);
      append(outputs, result.parts);
      lookups_.push_back({result});
    }
    // A killed Ninja may have left other steps at work on the same files.
    step.lock_too(outputs);
  }

  void run() {
    find_entries();
    std::string missed;
    Strings entry_paths;
    std::vector<std::future<void>> restoring;
    for (const Lookup& lookup : lookups_) {
      const std::string& path = entry_paths.emplace_back(lookup.result.entry_path(step_.layout));
      if (!lookup.entry) {
        write_if_changed(path, "");
        missed += to_hex(cache_.latest_key(lookup.result)) + "\n";
        continue;
      }
      // Before the parts: its new mtime is what makes their steps distrust them.
      move_file(lookup.file, path);
      restoring.push_back(std::async(std::launch::async, [this, &lookup, &entry = *lookup.entry] {
        restore_parts(lookup.result, entry, hash_of(lookup.packed));
      }));
      adopt_inputs(step_, *lookup.entry);
    }
    write_dyndep();
    step_.commit(fmt::format("{}\n{}", misses_, missed), entry_paths);
    for (std::future<void>& task : restoring) task.get();
  }

 private:
  void find_entries() {
    const Strings before = split(try_read_file(step_.output).value_or(""), "\n");
    std::vector<Lookup*> to_ask;
    for (Lookup& lookup : lookups_) {
      cache_.consider(lookup, lookup.result.entry_path(step_.layout));
      // Its steps have run, or will, and Ninja keeps them up to date.
      const bool stays_missed = lookup.packed.empty() && is_file(lookup.file) &&
                                has(before, to_hex(cache_.latest_key(lookup.result)));
      if (!lookup.entry && !stays_missed) to_ask.push_back(&lookup);
    }
    cache_.find(to_ask);
    if (!cache_.complaint().empty()) {
      fmt::print(stderr, "warning: building without the compiler cache, which said:\n{}\n",
                 cache_.complaint());
    }
    misses_ = before.empty() ? 0 : static_cast<size_t>(parse_integer(before[0]).value_or(0));
    for (const Lookup* lookup : to_ask) misses_ += lookup->entry ? 0U : 1U;
  }

  void write_dyndep() const {
    const std::string& path = spec_.dyndep;
    std::vector<ninja::LateInput> inputs;
    inputs.reserve(lookups_.size());
    for (const Lookup& lookup : lookups_) {
      inputs.emplace_back(lookup.result.output, lookup.entry ? "" : lookup.result.built);
    }
    const bool precompiles = misses_ >= std::min(misses_worth_precompiling, lookups_.size());
    size_t number = 0;
    for (const std::string& header : spec_.precompiled) {
      inputs.emplace_back(precompiled_gate(path, number++), precompiles ? header : "");
    }
    write_if_changed(path, ninja::dyndep_text(inputs));
  }

  void restore_parts(const CacheUnit& result, const CacheEntry& entry, Hash packed) const {
    Record record{.made = {{result.entry_path(step_.layout), 0, packed}}, .is_restored = true};
    for (size_t index = 0; index < result.parts.size(); ++index) {
      write_if_changed(result.parts[index], entry.parts[index]);
      record.output = {result.parts[index], 0, hash_of(entry.parts[index])};
      record.save(step_.layout);
    }
  }

  StepRun& step_;
  const CacheLookupSpec& spec_;
  ResultCache cache_;
  std::vector<Lookup> lookups_;
  size_t misses_ = 0;
};

}  // namespace

void run_cache_lookup(StepRun& step, const CacheLookupSpec& spec) { CacheLookup(step, spec).run(); }

}  // namespace kgen
