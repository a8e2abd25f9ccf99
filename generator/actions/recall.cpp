// Asks the compiler cache for several whole results, and tells Ninja which must be built instead.
// Its own output lists the keys that were missed.
#include <future>
#include <unordered_set>

#include "generator/actions/action.h"
#include "generator/actions/cache_store.h"
#include "generator/actions/checkout.h"
#include "generator/ninja/dyndep.h"

namespace kgen {
namespace {

struct Wanted {
  KeptResult result;
  Hash latest_key = 0;
  // The key to ask the cache for next, if any.
  std::optional<Hash> next_key;
  // The file last looked at, and its bytes. `entry` is set if they fit.
  std::string file;
  std::string packed;
  std::optional<CacheEntry> entry;
};

class Recaller {
 public:
  explicit Recaller(StepRun& step) : step_(step) {
    for (KeptResult& result : KeptResult::parse(step.all_options())) {
      wanted_.push_back({.latest_key = checkout_.latest_key(result)});
      wanted_.back().result = std::move(result);
    }
  }

  void run() {
    const std::string missed_before = try_read_file(step_.output).value_or("");
    for (Wanted& wanted : wanted_) {
      const std::string held = wanted.result.entry_path(step_.layout);
      const std::optional<FileStatus> status = status_of(held);
      // Its steps have run, or will, and Ninja keeps them up to date.
      if (status && status->size == 0 && contains(missed_before, to_hex(wanted.latest_key)))
        continue;
      consider(wanted, held);
      if (!wanted.entry) wanted.next_key = wanted.latest_key;
    }
    ask_cache();
    // The latest entry was made with other headers, but tells which to look at.
    ask_cache();
    publish();
  }

 private:
  void consider(Wanted& wanted, const std::string& file) {
    wanted.next_key.reset();
    wanted.file = file;
    wanted.packed = try_read_file(file).value_or("");
    std::optional<CacheEntry> entry = CacheEntry::unpack(wanted.packed);
    if (!entry) return;
    if (checkout_.fits(*entry, wanted.result)) {
      wanted.entry = std::move(entry);
    } else {
      wanted.next_key = checkout_.exact_key(wanted.result, *entry);
    }
  }

  void ask_cache() {
    std::vector<Wanted*> askers;
    std::vector<Hash> keys;
    for (Wanted& wanted : wanted_) {
      if (!wanted.next_key) continue;
      askers.push_back(&wanted);
      keys.push_back(*wanted.next_key);
    }
    const Strings answers = CacheStore(step_).fetch(keys);
    for (size_t index = 0; index < askers.size(); ++index) {
      consider(*askers[index], answers[index]);
    }
  }

  void publish() {
    std::string missed;
    Strings entry_paths;
    std::vector<ninja::LateInput> late_inputs;
    std::vector<std::future<void>> restoring;
    for (const Wanted& wanted : wanted_) {
      const KeptResult& result = wanted.result;
      const std::string& path = entry_paths.emplace_back(result.entry_path(step_.layout));
      late_inputs.push_back({result.output, wanted.entry ? "" : result.built});
      if (!wanted.entry) {
        write_if_changed(path, "");
        missed += to_hex(wanted.latest_key) + "\n";
        continue;
      }
      // Before the parts: its new date is what makes their steps distrust them.
      move_file(wanted.file, path);
      restoring.push_back(std::async(std::launch::async, [this, &wanted, &entry = *wanted.entry] {
        restore_parts(wanted.result, entry, hash_of(wanted.packed));
      }));
      note_reads(*wanted.entry);
    }
    write_if_changed(step_.option("dyndep"), ninja::dyndep_text(late_inputs));
    step_.commit(missed, entry_paths);
    for (std::future<void>& task : restoring) task.get();
  }

  void restore_parts(const KeptResult& result, const CacheEntry& entry, Hash packed) const {
    const FileUse origin{result.entry_path(step_.layout), 0, packed};
    for (size_t index = 0; index < result.parts.size(); ++index) {
      const std::string& path = result.parts[index];
      write_if_changed(path, entry.parts[index]);
      Record{
          .output = {path, 0, hash_of(entry.parts[index])}, .made = {origin}, .is_restored = true}
          .save(step_.layout);
    }
  }

  void note_reads(const CacheEntry& entry) {
    for (const CacheEntry::Read& read : entry.reads) {
      if (noted_.insert(read.path).second) step_.note_read(std::string(read.path));
    }
    for (const std::string& folder : entry.search.folders) {
      append_new(step_.record.include_dirs, folder);
    }
  }

  StepRun& step_;
  Checkout checkout_;
  std::vector<Wanted> wanted_;
  std::unordered_set<std::string_view> noted_;
};

}  // namespace

void run_recall(StepRun& step) { Recaller(step).run(); }

}  // namespace kgen
