// Takes device code from the build folders of CI jobs.
#pragma once

#include "generator/graph/graph_builder.h"

namespace kgen {

// Under --join, replaces the step of each compiled part by one that takes it from a job, and drops
// the steps that led only there. Any build gets a fingerprint, so that it can serve as a job.
void plan_join(GraphBuilder& builder, const Strings& jobs, Hash description);

}  // namespace kgen
