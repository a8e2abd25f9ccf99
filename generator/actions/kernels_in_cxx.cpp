#include "generator/actions/kernels_in_cxx.h"

#include <fmt/format.h>

#include "generator/pch/source_text.h"

namespace kgen {
namespace {

// What stands under a condition may be there for HIP compiles only.
Words unconditional_words(const std::string& text) {
  Words words;
  LineReader reader(text);
  int depth = 0;
  while (const std::optional<SourceLine> line = reader.next()) {
    if (line->directive.starts_with("if")) ++depth;
    if (line->directive == "endif") --depth;
    // A quote may hold a kernel for hipRTC, and so may the lines after a raw string's start.
    if (contains(line->text, "R\"")) break;
    if (depth != 0 || !line->directive.empty()) continue;
    collect_words(line->text.substr(0, line->text.find('"')), words);
    if (contains(line->text.substr(0, line->text.find('"')), "<<<")) words.insert("<<<");
  }
  return words;
}

}  // namespace

void hint_at_hip(StepRun& step, bool has_failed) {
  constexpr std::array<std::string_view, 2> as_cxx{"-x", "c++"};
  if (std::ranges::search(step.command, as_cxx).empty()) return;
  // Freestanding device code may define HIP's words for itself.
  if (!has_failed && !step.context.is_host_pass) return;
  const std::string& source = step.inputs.at(0);
  const std::string text = try_read_file(source).value_or("");
  if (!has_failed && !contains(text, "__global__")) return;
  const Words words = unconditional_words(text);
  const auto is_in_errors = [&](const char* word) { return contains(step.record.messages, word); };
  const bool errors_are_about_hip =
      has_failed && std::ranges::any_of(std::array{"'threadIdx'", "'blockIdx'", "'__global__'",
                                                   "'__device__'", "'hip/hip_runtime.h'"},
                                        is_in_errors);
  if (!words.contains("__global__") && !words.contains("<<<") && !errors_are_about_hip) return;
  const std::string message = fmt::format(
      "kgen: {}: '{}' looks like HIP, but is compiled as plain C++{}\n"
      "hint: set 'language: hip' on the source or its target, or name the file *.hip\n",
      has_failed ? "note" : "warning", source, has_failed ? "" : ", so its kernels are not built");
  step.record.messages += message;
  fmt::print(stderr, "{}", message);
}

}  // namespace kgen
