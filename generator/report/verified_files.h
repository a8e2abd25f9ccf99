// Which file of a build `kgen verify` compares with which of the plain build.
#pragma once

#include "generator/graph/graph.h"

namespace kgen {

struct VerifiedFile {
  // What to call it: an output, and for a part of one, also the part's source.
  std::string name;
  // From Ninja's folder.
  std::string output;
  std::string built;
  std::string reference;
};

// Of the compiled targets among `targets`. A program or an archive is compared object by object.
std::vector<VerifiedFile> verified_files(const Graph& built, const Graph& reference,
                                         const std::vector<const Target*>& targets);

}  // namespace kgen
