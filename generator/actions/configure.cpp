// Copies a template that generation has filled. A script stays executable.
#include <filesystem>

#include "generator/actions/library_actions.h"

namespace kgen {

void run_configure(StepRun& step, const ConfigureSpec& spec) {
  namespace fs = std::filesystem;
  write_file(step.temporary(), read_file(step.inputs.at(0)));
  if (spec.is_executable) {
    fs::permissions(step.temporary(),
                    fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
  // An output with equal bytes would stay as it is.
  if (fs::status(step.output).permissions() != fs::status(step.temporary()).permissions()) {
    step.vacate(step.output);
  }
  step.commit();
}

}  // namespace kgen
