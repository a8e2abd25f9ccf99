// Decides at which nodes of a tree of openings to precompile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace kgen {

struct Candidate {
  // Of the headers that lead to it. The later ones change more often, and need more proof.
  enum class Owner : std::uint8_t { runtime, library, project };

  // Null for a root.
  Candidate* parent = nullptr;
  Owner owner = Owner::runtime;
  // Of parsing all the headers from the root on, and of proving them.
  int cost = 0;
  int witness_cost = 0;
  // Of the part that a precompiled header above could spare it from parsing again.
  int base_cost = 0;
  // The compiles whose openings reach it.
  int uses = 0;
  // Its place among the candidates, where parents come before their children.
  size_t number = 0;
  bool chosen = true;
  // Only one source uses it, so it need not be built before that source is edited.
  bool can_wait = false;

  // Beyond the nearest chosen one above.
  int own_cost() const;
};

// Chooses at most `most`, so that by the estimates a build takes least long.
void choose_headers(const std::vector<Candidate*>& candidates, size_t most);

}  // namespace kgen
