// Whichever results a cache holds, and on each Ninja, edits leave the bytes of a clean build.
// KGEN_SEED is the first seed, and KGEN_EDITS the number of edits.
#include <fmt/format.h>

#include <cstdio>
#include <random>

#include "tests/e2e/compiler_cache.h"
#include "tests/e2e/edited_project.h"
#include "tests/e2e/other_tools.h"

namespace kgen::test {
namespace {

// Leaves the folder in another state for the build that is compared.
void disturb(EditedProject& project, const CompilerCache& cache, std::mt19937& random) {
  random() % 3 == 0 ? project.revisit() : project.edit();
  if (random() % 2 == 0) project.build_elsewhere(cache.option());
  if (random() % 4 == 0) project.space.build({"kgen-parts"});
  if (random() % 10 == 0) project.space.build({"-t", "clean"});
}

TEST_CASE("random edits through a shared cache leave the bytes of a clean build") {
  unsigned left = number_from_environment("KGEN_EDITS", 24);
  const Strings ninjas = every_ninja();
  for (unsigned seed = number_from_environment("KGEN_SEED", 1); left > 0; ++seed) {
    const std::string& ninja = ninjas[seed % ninjas.size()];
    const ScopedVariable path("PATH",
                              fmt::format("{}:{}", parent_of(ninja), environment_variable("PATH")));
    const CompilerCache cache(seed % 2 == 1);
    const bool has_hip_headers = seed % 25 == 24;
    const unsigned edits = std::min(left, seed <= ninjas.size() || has_hip_headers ? 8U : 25U);
    std::mt19937 random(seed);
    EditedProject project(seed, has_hip_headers);
    project.space.generate(cache.option());
    for (unsigned done = 0; done <= edits; ++done) {
      if (done > 0) disturb(project, cache, random);
      INFO(project.history());
      // Sometimes the code objects and what holds them are goals side by side.
      if (random() % 4 == 0) project.space.build({"kgen-parts", "all"});
      REQUIRE(project.build_and_compare() == Strings{});
      if (done % 2 != 0) continue;
      // Before 1.12, Ninja dates a step with an unchanged output by the headers of its last run.
      project.space.build();
      REQUIRE(project.space.has_no_work());
    }
    CHECK(cache.hits() > 0);
    left -= edits;
    fmt::print("seed {}: {} edits passed\n", seed, edits);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace kgen::test
