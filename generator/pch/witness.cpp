#include "generator/pch/witness.h"

#include <fmt/format.h>

#include <utility>

#include "generator/pch/calls.h"
#include "generator/pch/location.h"
#include "generator/pch/lost_state.h"
#include "generator/pch/source_offsets.h"
#include "generator/pch/trial.h"
#include "rules/amdgpu/code_object.h"

namespace kgen {
namespace {

// Layout, sections, visibility, attributes, arithmetic and the numbers of unnamed types show in the
// IR. The rest draws warnings, which show the state of the diagnostics.
constexpr std::string_view state_probes = R"(
struct kgen_layout { char kgen_a; double kgen_b; char kgen_c : 3; int kgen_d : 4; };
class kgen_class { int kgen_unused_field; };
static struct { int kgen_a; } kgen_unnamed;
template <class kgen_type> __attribute__((host, device)) int kgen_name(kgen_type*) { return 1; }
int kgen_data = sizeof(kgen_layout) + __COUNTER__, kgen_zero;
extern const int kgen_constant = 1;
__attribute__((device)) int kgen_device_data = sizeof(kgen_layout) + __COUNTER__;
float kgen_host_code(float kgen_x) { return kgen_x * kgen_x + kgen_x / 3; }
__attribute__((host, device)) float kgen_code(float kgen_x) {
  int kgen_unused_variable;
  auto kgen_lambda = [] {};
  return kgen_x * kgen_x + kgen_x / 3 + kgen_name(&kgen_lambda) +
         kgen_name(static_cast<decltype(kgen_unnamed)*>(nullptr));
}
#pragma clang diagnostic push
#pragma clang diagnostic warning "-Wmacro-redefined"
#pragma clang diagnostic warning "-Wignored-pragmas"
#pragma clang diagnostic warning "-W#warnings"
)";

// `-E` prints no `push_macro`. Nothing if a macro gives one its name.
std::optional<Strings> pushed_macros(const Preprocessed& text) {
  constexpr std::string_view pragma = "push_macro";
  Strings names;
  for (const std::string& header : text.project_headers()) {
    const std::string content = try_read_file(header).value_or("");
    for (size_t at = 0; (at = content.find(pragma, at)) != std::string::npos;) {
      at += pragma.size();
      const std::string operand = content.substr(at, content.find(')', at) - at);
      const Strings words = split(operand, "( \t\"\\");
      if (words.size() != 1 || !contains(operand, "\"") || !is_identifier(words[0])) {
        return std::nullopt;
      }
      append_new(names, words[0]);
    }
  }
  return names;
}

// Each line is silent unless the macro is in another state than the preprocessor listed.
std::string macro_probes(const Preprocessed& text, const Strings& pushed) {
  // The source includes <assert.h> once more, and that alone has no guard.
  std::map<std::string_view, std::string_view> last{{"assert", ""}};
  for (const Preprocessed::Line& line : text.lines()) {
    if (line.kind != Preprocessed::Kind::macro) continue;
    if (line.is_project() || last.contains(line.macro_name())) last[line.macro_name()] = line.text;
  }
  std::string probes;
  for (const auto& [name, line] : last) {
    const bool is_defined = line.starts_with("#define");
    probes += fmt::format("#if{}def {}\n#warning\n#endif\n{}\n", is_defined ? "n" : "", name,
                          is_defined ? line : "");
  }
  for (const std::string& name : pushed) probes += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  return probes;
}

// Without the notes, which spell the path of a header.
Strings warnings_of(const Trial& trial) {
  Strings lines = split(trial.messages, "\n");
  std::erase_if(lines, [](const std::string& line) {
    return !contains(line, "warning: ") && !contains(line, "error: ");
  });
  return lines;
}

std::optional<std::string> first_difference(const Strings& plain, const Strings& precompiled) {
  const auto [left, right] = std::ranges::mismatch(plain, precompiled);
  if (left != plain.end()) return *left;
  return right != precompiled.end() ? std::optional(*right) : std::nullopt;
}

class Witness {
 public:
  Witness(StepRun& step, PrecompiledFacts& facts, const Preprocessed& text)
      : step_(step), facts_(facts), text_(text) {}

  std::string objection(const std::string& runtime) {
    if (std::string reason = escaping_lambda(text_); !reason.empty()) return reason;
    const std::optional<Strings> pushed = pushed_macros(text_);
    if (!pushed) return "a macro names what '#pragma push_macro' saves";
    start_ = prefix_text(facts_.headers).append(state_probes).append(macro_probes(text_, *pushed));
    start_ += call_support;
    if (!text_.project_headers().empty() && !list_functions())
      return "a function in it has an error";

    const Trial precompiled = compile_with_valid_calls();
    const Trial plain = compile(runtime);
    const Strings warnings = warnings_of(plain);
    for (const std::string& warning : warnings) {
      if (!warning.starts_with(plain.source)) return "it can draw " + plain_spelling(warning);
    }
    if (!plain.output || !precompiled.output) return "its witness does not compile";
    if (const auto line = first_difference(warnings, warnings_of(precompiled))) {
      return "macros or diagnostics would differ, at" + line->substr(line->find(": ") + 1);
    }
    if (const auto line = first_difference(lines_without_offsets(*plain.output),
                                           lines_without_offsets(*precompiled.output))) {
      return "the code would differ, at " + *line;
    }
    const std::set<std::string> called = defined_functions(*plain.output);
    for (const std::string& name : functions_) {
      if (!called.contains(name))
        return fmt::format("its witness cannot call '{}'", demangle(name));
    }
    if (contains(plain.messages, "kgen_unused_field"))
      facts_.private_access = names_with_private_access(text_);
    return {};
  }

 private:
  static Strings to_ir() {
    return {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-fno-access-control"};
  }

  bool list_functions() {
    Strings flags = to_ir();
    append(flags, {"-w", "-femit-all-decls", "-gline-tables-only"});
    const Trial all = try_source(step_, source_command(step_), prefix_text(facts_.headers), flags,
                                 step_.temporary());
    if (!all.output) return false;
    functions_ = project_functions(*all.output, step_.layout);
    for (const std::string& name : functions_) append(calls_, calls_of(name));
    return true;
  }

  // Call N is on line N of a file `kgen_calls`, in a function that is sure to be emitted.
  Trial compile(const std::string& precompiled) {
    const char* side = step_.context.is_host_pass ? "host" : "device";
    std::string source = start_ + "#line 1 \"kgen_calls\"\n";
    for (size_t index = 0; index < calls_.size(); ++index) {
      if (!calls_[index].empty()) {
        source += fmt::format("__attribute__(({})) void kgen_call_{}() {{ (void){}; }}", side,
                              index, calls_[index]);
      }
      source += '\n';
    }
    // The state at the end decides which warnings clang looks for there.
    source += "#pragma clang diagnostic pop\n";
    return try_source(step_, source_command(step_), source, to_ir(), precompiled);
  }

  Trial compile_with_valid_calls() {
    while (true) {
      Trial trial = compile(step_.temporary());
      bool has_dropped_one = false;
      for (const std::string& line : split(trial.output ? "" : trial.messages, "\n")) {
        if (!line.starts_with("kgen_calls:")) continue;
        const auto number = static_cast<size_t>(parse_integer(split(line, ":").at(1)).value_or(0));
        if (number == 0 || number > calls_.size()) continue;
        has_dropped_one = !std::exchange(calls_[number - 1], "").empty() || has_dropped_one;
      }
      if (!has_dropped_one) return trial;
    }
  }

  StepRun& step_;
  PrecompiledFacts& facts_;
  const Preprocessed& text_;
  std::string start_;
  std::set<std::string> functions_;
  Strings calls_;
};

}  // namespace

std::string witness_objection(StepRun& step, PrecompiledFacts& facts, const Preprocessed& text,
                              const std::string& runtime) {
  return Witness(step, facts, text).objection(runtime);
}

}  // namespace kgen
