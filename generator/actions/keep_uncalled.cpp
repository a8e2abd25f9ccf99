// Makes a module's `linkonce` definitions weak, since llvm-link drops those that nothing calls yet.
#include "generator/actions/action.h"
#include "generator/exec/tools.h"

namespace kgen {

void run_keep_uncalled(StepRun& step, const KeepUncalledSpec& /*spec*/) {
  Strings to_text = tool_command(step);
  to_text.emplace_back("-S");
  report_or_throw(step, run_locally(step, to_text));

  std::string module;
  for (std::string& line : split(read_file(step.temporary()), "\n")) {
    // The linkage follows `define`, or a global's name, which may be quoted.
    const size_t name_end = line.starts_with("@\"") ? line.find('"', 2) : 0;
    const std::string_view before = line.starts_with('@') ? " = " : "define ";
    const size_t start = line.starts_with('@') ? line.find(before, name_end) : 0;
    constexpr std::string_view linkonce = "linkonce";
    if (line.compare(start, before.size(), before) == 0 &&
        line.compare(start + before.size(), linkonce.size(), linkonce) == 0) {
      module.append(line, 0, start + before.size()).append("weak");
      line.erase(0, start + before.size() + linkonce.size());
    }
    module.append(line).append("\n");
  }
  const std::string text = step.scratch(".ll");
  write_file(text, module);
  report_or_throw(step,
                  run_locally(step, {step.command.at(0), "-o", step.temporary(), "--", text}));
  step.commit();
}

}  // namespace kgen
