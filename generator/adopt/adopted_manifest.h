// Writes another build's manifest without the edges that kgen takes over.
#pragma once

#include <map>

#include "generator/adopt/foreign_compile.h"

namespace kgen {

struct AdoptedManifestOptions {
  // The name of kgen's folder under the build's.
  std::string folder;
  // Checks the adoption at the start of every build, and renews it if needed.
  Strings check;
  std::string ninja;
};

// By path from the build's folder. It takes over each compile that has no obstacle.
std::map<std::string, std::string> adopted_manifests(const ForeignBuild& build,
                                                     const AdoptedManifestOptions& options);

}  // namespace kgen
