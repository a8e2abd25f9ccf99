// Divides a project's device code among the jobs of a CI matrix. It needs no toolchain, so that any
// machine gives the same jobs.
#pragma once

#include <string>
#include <vector>

#include "generator/project/project.h"

namespace kgen {

struct CiJob {
  // Fit for a file name, and unique within a variant.
  std::string name;
  // What --arch needs in order to select the job's architectures, folded as in the whole build.
  Strings archs;
  // Whether it also builds the targets that have their own `archs`.
  bool builds_fixed = false;
  size_t compiles = 0;
};

// One job for each architecture or family that has device code; with `shards`, at most that many
// jobs of like cost.
std::vector<CiJob> divide_into_jobs(const Project& project, bool by_family, size_t shards);

}  // namespace kgen
