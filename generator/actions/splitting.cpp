#include "generator/actions/splitting.h"

#include "rules/includes/leading_includes.h"

namespace kgen {

bool is_light_source(const StepRun& step) {
  constexpr size_t most_bytes = 16'000;
  constexpr size_t most_templates = 5;
  IncludeScanner scanner("", step.layout.system_dirs);
  const HeaderClosure& closure = scanner.closure(step.inputs.at(0), SearchPath::of(step.command));
  if (closure.bytes > most_bytes || std::ranges::any_of(closure.system_headers, is_library_header))
    return false;
  size_t templates = 0;
  for (const std::string& path : closure.project_files) {
    const std::string text = try_read_file(path).value_or("");
    for (size_t at = 0; (at = text.find("template", at)) != std::string::npos; ++at) ++templates;
  }
  return templates <= most_templates;
}

}  // namespace kgen
