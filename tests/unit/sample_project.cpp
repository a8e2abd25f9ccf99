#include "tests/unit/sample_project.h"

#include <fmt/format.h>

namespace kgen::test {

const Folder& sample_folder() {
  static const Folder folder;
  if (!folder.exists("a.hip")) {
    for (const std::string& name :
         split("a.hip b.hip a.c b.c sub/a.c a.cl a.s a.o notes.txt include/a.h", " ")) {
      folder.write(name, "");
    }
  }
  return folder;
}

Toolchain sample_toolchain() { return imagined_toolchain("/imagined/rocm"); }

DryRun run_sample(const std::string& yaml, const Toolchain& toolchain, const Choices& choices) {
  return dry_run(sample_folder().path(), yaml, toolchain, choices);
}

std::string with_targets(const Strings& targets) {
  return "archs: [gfx90a, gfx1030]\ntargets:\n  " + join(targets, "\n  ") + "\n";
}

std::string with_keys(const Strings& keys) {
  return with_targets(
      {"k:", "  kind: code_object", "  sources: [a.c]", "  " + join(keys, "\n    ")});
}

std::string manifest_of(const std::string& yaml) {
  const DryRun run = run_sample(yaml);
  CHECK_MESSAGE((run.messages.empty() && !run.manifest.empty()), yaml, "\ngave\n", run.messages);
  return run.manifest;
}

void check_refused(const std::string& marked, std::string_view message, std::string_view hint,
                   const Toolchain& toolchain) {
  const size_t mark = marked.find("»");
  REQUIRE(mark != std::string::npos);
  const std::string yaml = replace_all(marked, "»", "");
  const std::string_view before = std::string_view(yaml).substr(0, mark);
  const size_t line_start = before.rfind('\n') + 1;
  const size_t column = mark - line_start;
  const std::string line = yaml.substr(line_start, yaml.find('\n', mark) - line_start);

  const DryRun run = run_sample(yaml, toolchain);
  const Strings lines = split(run.messages, "\n");
  const bool is_right =
      run.errors == 1 && run.manifest.empty() && lines.size() >= 4 &&
      lines[0].starts_with(fmt::format(
          "kgen.yaml:{}:{}: error: ", std::ranges::count(before, '\n') + 1, column + 1)) &&
      contains(lines[0], message) && lines[1] == "  " + replace_all(line, "\t", "    ") &&
      lines[2] == std::string(column + 2, ' ') + "^" && lines.back().starts_with("hint: ") &&
      contains(lines.back(), hint);
  CHECK_MESSAGE(is_right, fmt::format("expected \"{}\" and \"{}\" from\n{}\nbut got\n{}", message,
                                      hint, marked, run.messages));
}

}  // namespace kgen::test
