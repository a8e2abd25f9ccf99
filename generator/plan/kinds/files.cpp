// kind: files
#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "rules/base/paths.h"

namespace kgen {

// They are installed from where they are, so there is no step.
void plan_files(Planner& planner) {
  for (const InstalledFile& file : planner.target().installed_files) {
    if (!is_made(planner, file.path)) continue;
    refuse(file.where, fmt::format("the build makes '{}'", file_name_of(file.path)),
           "set 'install' on the target that makes it");
  }
}

}  // namespace kgen
