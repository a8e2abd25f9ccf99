// After any sequence of edits, ninja leaves the bytes of a clean build and of --plain.
// KGEN_SEED is the first seed, and KGEN_EDITS the number of edits.
#include <fmt/format.h>

#include <cstdio>

#include "tests/e2e/edited_project.h"

namespace kgen::test {

TEST_CASE("random edits leave the bytes of a clean build") {
  unsigned left = number_from_environment("KGEN_EDITS", 40);
  for (unsigned seed = number_from_environment("KGEN_SEED", 1); left > 0; ++seed) {
    const bool has_hip_headers = seed % 25 == 24;
    const unsigned edits = std::min(left, has_hip_headers ? 5U : 20U);
    EditedProject project(seed, has_hip_headers);
    project.space.generate();
    for (unsigned done = 0; done <= edits; ++done) {
      if (done > 0) project.edit();
      INFO(project.history());
      REQUIRE(project.build_and_compare() == Strings{});
      // Not always, so that some edits follow a single run.
      if (done % 2 != 0) continue;
      // Before 1.12, Ninja dates a step with an unchanged output by the headers of its last run.
      project.space.build();
      REQUIRE(project.space.has_no_work());
    }
    left -= edits;
    fmt::print("seed {}: {} edits passed\n", seed, edits);
    std::fflush(stdout);
  }
}

TEST_CASE("random edits expose a compiler that hides its headers") {
  EditedProject project(1, false);
  const Folder tools;
  tools.write_program("clang", fmt::format(R"(#!/bin/sh
{} "$@" || exit
for word; do
  case $word in *.kgen/tmp/*.d) echo output: > "$word";; esac
done
)",
                                           stock().tool("clang")));
  project.space.generate({"--tool", "clang=" + tools.path("clang")});
  Strings faults = project.build_and_compare();
  CHECK(faults == Strings{});
  for (int edit = 0; edit < 20 && faults.empty(); ++edit) {
    project.edit();
    faults = project.build_and_compare();
  }
  CHECK_HAS(join(faults, "\n"), " differs");
}

}  // namespace kgen::test
