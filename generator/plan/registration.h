// Under `rdc`: the host object that holds the one bundle, and has the runtime register its kernels.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

// Adds that object to `inputs`. `rdc_objects` are those of `inputs` whose device code is in
// `bundle`.
void plan_registration(Planner& planner, const Arch* arch, const std::string& bundle,
                       const Strings& rdc_objects, std::vector<HostFile>& inputs);

}  // namespace kgen
