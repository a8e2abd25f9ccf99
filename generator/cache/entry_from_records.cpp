#include "generator/cache/entry_from_records.h"

#include <set>

#include "generator/build_dir/record.h"
#include "generator/cache/cache_entry.h"
#include "generator/deps/stored_inputs.h"

namespace kgen {
namespace {

bool reads_the_clock(const FileUse& file) {
  const std::string text = try_read_file(file.path).value_or("");
  return contains(text, "__DATE__") || contains(text, "__TIME__") ||
         contains(text, "__TIMESTAMP__");
}

// Each method returns whether all is still as the steps saw it.
class EntryBuilder {
 public:
  EntryBuilder(const Layout& layout, const CacheUnit& result) : layout_(layout), result_(result) {}

  std::string gather() {
    entry_.recipe = result_.recipe;
    const std::string output = read_file(result_.built);
    if (!follow({result_.built, 0, hash_of(output)})) return {};
    std::optional<std::vector<InputManifest>> manifests = load_inputs(layout_.build_dir, names_);
    if (!manifests || !checker_.holds(entry_.made)) return {};
    const auto add_manifest = [&](InputManifest& manifest) { return add(std::move(manifest)); };
    if (!std::ranges::all_of(*manifests, add_manifest)) return {};
    entry_.messages = messages_;
    entry_.output = output;
    entry_.parts = {parts_.begin(), parts_.end()};
    return entry_.pack();
  }

 private:
  bool follow(const FileUse& made) {
    // The parts of a partitioned compile all lead to one front end.
    if (!followed_.insert(made.path).second) return true;
    const std::optional<Record> record = Record::load(layout_, made.path);
    if (!record || record->output.content != made.content || !record->is_settled) return false;
    for (const std::string& name : record->inputs) append_new(names_, name);
    for (const FileUse& input : record->made) {
      if (!input.path.starts_with(layout_.in_state(state::objects)) ||
          has(result_.sources, input.path)) {
        append_new(entry_.made.reads, {input.path, 0, input.content});
      } else if (!follow(input)) {
        return false;
      }
    }
    messages_ += record->messages;
    if (made.path == result_.built) entry_.assembler_files = record->assembler_files;
    return add_part(made);
  }

  bool add(InputManifest manifest) {
    if (!checker_.holds(manifest)) return false;
    if (!manifest.is_toolchain) {
      if (!manifest.search.folders.empty() &&
          std::ranges::any_of(manifest.reads, reads_the_clock)) {
        return false;
      }
      // In another checkout, only their content can tell.
      for (FileUse& file : manifest.reads)
        file = {file.path, 0, checker_.disk.content_of({file.path})};
    }
    entry_.inputs.push_back(std::move(manifest));
    return true;
  }

  bool add_part(const FileUse& made) {
    const auto part = std::ranges::find(result_.parts, made.path);
    if (part == result_.parts.end()) return true;
    std::string& bytes = parts_[static_cast<size_t>(part - result_.parts.begin())];
    bytes = try_read_file(made.path).value_or("");
    return hash_of(bytes) == made.content;
  }

  const Layout& layout_;
  const CacheUnit& result_;
  CacheEntry entry_;
  InputChecker checker_;
  std::set<std::string> followed_;
  Strings names_;
  std::string messages_;
  Strings parts_{result_.parts.size()};
};

}  // namespace

std::string entry_from_records(const Layout& layout, const CacheUnit& result) {
  return EntryBuilder(layout, result).gather();
}

}  // namespace kgen
