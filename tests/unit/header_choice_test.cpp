// The choice of precompiled headers, against trying every choice.
#include "generator/pch/header_choice.h"

#include <doctest/doctest.h>

#include <deque>
#include <random>

#include "generator/pch/header_cost.h"

namespace kgen::test {
namespace {

struct RandomTree {
  std::deque<Candidate> nodes;
  // The compiles that end at each node.
  std::vector<int> ending;

  explicit RandomTree(unsigned seed) {
    std::mt19937 dice(seed);
    const auto below = [&](size_t bound) { return static_cast<int>(dice() % bound); };
    for (size_t number = 0; number < 9; ++number) {
      Candidate* parent = number == 0 ? nullptr : &nodes[dice() % number];
      const int cost = (parent != nullptr ? parent->cost : 0) + below(1500);
      nodes.push_back({parent, Candidate::Owner::project, cost, header_cost::of_witness(cost, true),
                       0, 0, number});
      ending.push_back(1 + below(6));
      for (Candidate* node = &nodes.back(); node != nullptr; node = node->parent)
        node->uses += ending.back();
    }
  }

  double saving() const {
    const auto start_of = [](const Candidate* node) {
      while (node != nullptr && !node->chosen) node = node->parent;
      return node != nullptr ? node->cost : 0;
    };
    double sum = 0;
    for (const Candidate& node : nodes) {
      sum += ending[node.number] * start_of(&node);
      if (!node.chosen) continue;
      sum -= header_cost::of_precompiling(
          node.cost - start_of(node.parent), nodes[0].uses,
          header_cost::step + node.witness_cost + start_of(node.parent));
    }
    return sum;
  }
};

TEST_CASE("no other choice of headers saves more") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    CAPTURE(seed);
    RandomTree tree(seed);
    std::vector<Candidate*> candidates;
    candidates.reserve(tree.nodes.size());
    for (Candidate& node : tree.nodes) candidates.push_back(&node);
    choose_headers(candidates, candidates.size());
    const double chosen = tree.saving();
    double best = 0;
    for (unsigned choice = 0; choice < 1U << tree.nodes.size(); ++choice) {
      for (Candidate& node : tree.nodes) node.chosen = (choice >> node.number & 1U) != 0;
      best = std::max(best, tree.saving());
    }
    CHECK(chosen == doctest::Approx(best));
  }
}

}  // namespace
}  // namespace kgen::test
