// Every flag that a shortcut accepts leaves the code that the plain clang command gives.
#include "rules/tools/shortcut_flags.h"

#include <fmt/format.h>

#include "generator/pch/header_tree.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

// The device libraries' own sine and power, whose code shows how arithmetic is fused.
constexpr std::string_view math_header = R"(
extern "C" __attribute__((device)) double __ocml_sin_f64(double);
extern "C" __attribute__((device)) float __ocml_pow_f32(float, float);
extern "C" __attribute__((global)) void k(float*, double*, int);
float on_the_host(float*, int);
extern "C" int hipLaunchKernel_spt(const void*, dim3, dim3, void**, unsigned long, void*);
static inline __attribute__((device)) float scale(float x, int n) {
  return n > 3 ? x / 7 * x + static_cast<float>(n) : __ocml_pow_f32(x, x) * x - 2;
}
)";
constexpr std::string_view math_source = R"(#include "h.h"
extern "C" __attribute__((global)) void k(float* a, double* b, int n) {
  for (int i = 0; i < 3; ++i) a[i] = scale(a[i + n], n) * a[i + 1] + a[i + 2];
  b[0] = __ocml_sin_f64(b[1]);
  if (__builtin_amdgcn_workitem_id_x() < 5) __atomic_fetch_add(a, 1.0f, __ATOMIC_RELAXED);
}
float on_the_host(float* a, int n) { return a[0] * a[1] + a[n] / 3; }
)";

struct Trial {
  Shortcut up_to;
  Strings flags;
};

// One for each flag; but those that only choose messages share one for each row.
std::vector<Trial> trials_of_every_flag() {
  std::vector<Trial> trials;
  for (const AllowedFlags& row : allowed_flags()) {
    Strings messages;
    for (const std::string& pattern : split(row.patterns, " ")) {
      const Strings flag = split(replace_all(pattern, "*", ""), "|");
      // It leaves the math functions undefined, and has other tests.
      if (pattern == "-nogpulib") continue;
      if (pattern.starts_with("-W") && pattern != "-Werror") {
        append(messages, flag);
      } else {
        trials.push_back({row.up_to, flag});
      }
    }
    if (!messages.empty()) trials.push_back({row.up_to, messages});
  }
  return trials;
}

// A header pays only for three sources, so each target has a twin with two, which is never built.
void check_flags(const TestToolchain& toolchain, bool with_twins, std::span<const Trial> trials) {
  const Workspace space(toolchain);
  space.write("h.h", header(std::string(launch_declarations).append(math_header)));
  space.write("k.hip", math_source);
  for (const char* name : {"twin1.hip", "twin2.hip"}) space.write(name, math_source);
  std::string yaml = "archs: gfx1030\ndefaults: {flags: -nogpuinc}\ntargets:\n";
  Strings targets;
  for (const Trial& trial : trials) {
    const std::string name = targets.emplace_back(fmt::format("k{}", targets.size()));
    const bool is_for_host = trial.flags[0].starts_with("-fcf-protection");
    const std::string rest =
        fmt::format("kind: host_object, {}: ['{}']", is_for_host ? "host_flags" : "flags",
                    join(trial.flags, "', '"));
    yaml += fmt::format("  {}: {{sources: k.hip, {}}}\n", name, rest);
    if (with_twins) yaml += fmt::format("  twin_{}: {{sources: twin*.hip, {}}}\n", name, rest);
  }
  space.write("kgen.yaml", yaml);
  space.generate();
  const Strings steps = space.build(targets);
  const auto allowing = [&](Shortcut shortcut) {
    return std::ranges::count_if(trials,
                                 [&](const Trial& trial) { return trial.up_to >= shortcut; });
  };
  CHECK(std::ssize(starting_with(steps, "FATBIN")) == allowing(Shortcut::placeholder));
  CHECK(std::ssize(starting_with(steps, "CODEGEN")) >= allowing(Shortcut::split));
  if (with_twins) {
    CHECK(std::ranges::count(used_by(space, "k.hip"), "../h.h") >=
          2 * allowing(Shortcut::precompiled_header));
  }
  const ProcessResult result = try_verify(space, targets);
  CHECK_MESSAGE(result.ok(), result.output);
}

TEST_CASE("every listed flag gives the plain command's code") {
  const std::vector<Trial> trials = trials_of_every_flag();
  check_flags(stock(), false, trials);
  for (size_t first = 0; first < trials.size(); first += most_precompiled_headers) {
    const size_t count = std::min(most_precompiled_headers, trials.size() - first);
    check_flags(current(), true, std::span(trials).subspan(first, count));
  }
}

}  // namespace
}  // namespace kgen::test
