#include "generator/graph/parts.h"

#include <unordered_set>

namespace kgen {

std::vector<Part> parts_of(const Graph& graph) {
  std::vector<Part> parts;
  std::unordered_set<std::string_view> seen;
  seen.reserve(graph.artifacts.size());
  for (const Artifact& artifact : graph.artifacts) {
    if (artifact.target->kind == Kind::bitcode) {
      parts.push_back({&artifact, artifact.output->arch, 0, artifact.path});
    }
    std::map<const Arch*, size_t> counts;
    for (const ArchFile& file : artifact.code_objects) {
      const size_t number = counts[file.arch]++;
      if (seen.insert(file.path).second) parts.push_back({&artifact, file.arch, number, file.path});
    }
  }
  return parts;
}

}  // namespace kgen
