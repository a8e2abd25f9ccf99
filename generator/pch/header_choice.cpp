#include "generator/pch/header_choice.h"

#include <algorithm>
#include <functional>
#include <map>

#include "generator/pch/header_cost.h"

namespace kgen {
namespace {

class Chooser {
 public:
  Chooser(const std::vector<Candidate*>& candidates, int overhead)
      : candidates_(candidates), overhead_(overhead), notes_(candidates.size()) {
    for (const Candidate* node : candidates) {
      notes_[node->number].ending = node->uses;
      if (node->parent == nullptr) {
        sources_ += node->uses;
        continue;
      }
      Notes& parent = notes_[node->parent->number];
      parent.ending -= node->uses;
      if (node->parent->uses == node->uses) parent.heir = node;
    }
  }

  size_t choose() {
    for (Candidate* node : candidates_) classify(*node);
    for (size_t index = candidates_.size(); index-- > 0;) weigh(*candidates_[index]);
    size_t count = 0;
    for (Candidate* node : candidates_) {
      Notes& notes = notes_[node->number];
      notes.start = node->parent != nullptr ? notes_[node->parent->number].start : 0;
      node->chosen = notes.is_option && notes.is_best.at(notes.start);
      if (node->chosen) notes.start = notes.level;
      count += node->chosen ? 1 : 0;
    }
    return count;
  }

 private:
  struct Notes {
    // The compiles whose openings end here.
    int ending = 0;
    // Set when one child has all the uses.
    const Candidate* heir = nullptr;
    bool is_option = false;
    bool is_fixed = false;
    // The cost of the nearest fixed option, this one included.
    int fixed_cost = 0;
    // The nearest option above, and how many lie on the way, this one included.
    const Candidate* above = nullptr;
    size_t level = 0;
    // By the level of the nearest chosen option above: the most that the subtree can save, and
    // whether that takes this one.
    std::vector<double> saving;
    std::vector<bool> is_best;
    // The level of the nearest chosen option, this one included.
    size_t start = 0;
  };

  double price(const Candidate& node, int cost_above) const {
    const int parsed_again = std::max(0, cost_above - node.base_cost);
    return header_cost::of_precompiling(node.cost - cost_above, sources_,
                                        overhead_ + node.witness_cost + parsed_again);
  }

  // An edit of a project header, or a failed witness, should leave the rest precompiled. So the
  // runtime and a large library get headers of their own, whatever is chosen after them.
  void classify(const Candidate& node) {
    Notes& notes = notes_[node.number];
    if (node.parent != nullptr) {
      const Notes& parent = notes_[node.parent->number];
      notes.fixed_cost = parent.fixed_cost;
      notes.above = parent.is_option ? node.parent : parent.above;
      notes.level = parent.level;
    }
    const int cost = node.cost - notes.fixed_cost;
    const bool ends_owner = notes.heir != nullptr && node.owner < notes.heir->owner;
    const bool stands_alone = node.owner == Candidate::Owner::runtime
                                  ? notes.heir == nullptr || ends_owner
                                  : ends_owner && cost >= header_cost::library;
    notes.is_fixed =
        stands_alone && static_cast<double>(node.uses) * cost > price(node, notes.fixed_cost);
    notes.is_option =
        notes.is_fixed || (node.owner != Candidate::Owner::runtime && notes.heir == nullptr);
    if (notes.is_fixed) notes.fixed_cost = node.cost;
    if (notes.is_option) ++notes.level;
  }

  // Its children have added up their savings in its notes.
  void weigh(const Candidate& node) {
    Notes& notes = notes_[node.number];
    notes.saving.resize(notes.level + 1);
    if (notes.is_option || notes.ending > 0) {
      const double from_here = notes.saving.back() + static_cast<double>(notes.ending) * node.cost;
      if (notes.is_option) notes.saving.pop_back();
      notes.is_best.resize(notes.saving.size());
      const Candidate* start = notes.above;
      for (size_t level = notes.saving.size(); level-- > 0;) {
        const int cost_above = start != nullptr ? start->cost : 0;
        const double without = notes.saving[level] + static_cast<double>(notes.ending) * cost_above;
        const double with = from_here - price(node, cost_above);
        notes.is_best[level] = notes.is_fixed || (notes.is_option && with > without);
        notes.saving[level] = notes.is_best[level] ? with : without;
        if (start != nullptr) start = notes_[start->number].above;
      }
    }
    std::vector<double> saving = std::move(notes.saving);
    if (node.parent == nullptr) return;
    std::vector<double>& sum = notes_[node.parent->number].saving;
    if (sum.empty()) return sum.swap(saving);
    std::ranges::transform(sum, saving, sum.begin(), std::plus());
  }

  const std::vector<Candidate*>& candidates_;
  int overhead_;
  int sources_ = 0;
  std::vector<Notes> notes_;
};

// These cost a clean build nothing. Whoever edits a source once is likely to do so again.
void add_waiting(const std::vector<Candidate*>& candidates, size_t room) {
  constexpr int later_edits = 3;
  std::vector<bool> has_child(candidates.size());
  for (const Candidate* node : candidates) {
    if (node->parent != nullptr) has_child[node->parent->number] = true;
  }
  std::multimap<int, Candidate*, std::greater<>> by_saving;
  for (Candidate* node : candidates) {
    if (node->chosen || !node->can_wait || node->witness_cost == 0 || has_child[node->number])
      continue;
    const int saving = later_edits * node->own_cost() - node->witness_cost - header_cost::step;
    if (saving > 0) by_saving.emplace(saving, node);
  }
  for (auto best = by_saving.begin(); best != by_saving.end() && room > 0; ++best, --room)
    best->second->chosen = true;
}

}  // namespace

int Candidate::own_cost() const {
  const Candidate* above = parent;
  while (above != nullptr && !above->chosen) above = above->parent;
  return cost - (above != nullptr ? above->cost : 0);
}

void choose_headers(const std::vector<Candidate*>& candidates, size_t most) {
  for (int overhead = header_cost::step;; overhead += overhead / 4) {
    const size_t count = Chooser(candidates, overhead).choose();
    if (count <= most) return add_waiting(candidates, most - count);
  }
}

}  // namespace kgen
