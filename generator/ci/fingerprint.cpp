#include "generator/ci/fingerprint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {

// One `WHAT: VALUE` a line, worded for the message about a difference.
std::string plan_fingerprint(GraphBuilder& builder, Hash description) {
  const Toolchain& toolchain = builder.toolchain;
  const auto is_read = [&](bool Recipe::* what) {
    return std::ranges::any_of(builder.graph.rules,
                               [&](const Rule& rule) { return rule.recipe.*what; });
  };
  std::string text =
      fmt::format("kgen version: {}\nvariant: '{}'\nLLVM version: {}\n", KGEN_VERSION,
                  builder.project.variant, fmt::join(toolchain.llvm_version, "."));
  for (const auto& [name, value] : builder.project.options) {
    text += fmt::format("option {}: {:?}\n", name, value);
  }
  text += fmt::format("description: {}\n", to_hex(description));
  if (is_read(&Recipe::reads_hip_headers)) {
    text += fmt::format("HIP version: {}\n", fmt::join(toolchain.hip.version, "."));
  }
  if (is_read(&Recipe::reads_device_libraries)) {
    text += fmt::format("device libraries: {}\n", to_hex(toolchain.device_libraries.identity));
  }
  // Those that may make a part.
  for (const Tool tool : {Tool::clang, Tool::lld, Tool::llvm_link, Tool::opt, Tool::objcopy}) {
    const Program& program = toolchain.program(tool);
    if (program.problem) continue;
    text += fmt::format("{} program: {}\n", tool_names.at(static_cast<size_t>(tool)),
                        to_hex(program.release));
  }
  builder.constant_file("fingerprint", text);
  return text;
}

void require_fingerprint(const std::string& job_dir, const std::string& fingerprint) {
  const Strings theirs =
      split(try_read_file(state::files.in(job_dir) + "fingerprint").value_or(""), "\n");
  if (theirs.empty() || !is_file(job_dir + "/outputs.json")) {
    throw Failure(fmt::format("--join: '{}' is not the build folder of a kgen job", job_dir),
                  "pass the job's whole build folder, with its hidden .kgen folder");
  }
  // A job whose architectures need no HIP has no line for it.
  for (const std::string& own : split(fingerprint, "\n")) {
    const size_t value = own.find(": ") + 2;
    for (const std::string& line : theirs) {
      if (line == own || !line.starts_with(own.substr(0, value))) continue;
      throw Failure(
          fmt::format("--join: the job in '{}' differs in its {} {} there, {} here", job_dir,
                      own.substr(0, value - 1), line.substr(value), own.substr(value)),
          "give the jobs and the join one commit, toolchain, --variant and set of -D");
    }
  }
}

}  // namespace kgen
