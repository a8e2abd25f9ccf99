// Makes one of a shared library's other names.
#include <filesystem>

#include "generator/actions/library_actions.h"

namespace kgen {

void run_symlink(StepRun& step, const SymlinkSpec& spec) {
  std::error_code not_a_link;
  if (std::filesystem::read_symlink(step.output, not_a_link) != spec.target) {
    step.vacate(step.output);
    std::filesystem::create_symlink(spec.target, step.output);
  }
  step.record.output.content = content_of_file(step.output).value_or(Record::unfinished);
  step.finish();
}

}  // namespace kgen
