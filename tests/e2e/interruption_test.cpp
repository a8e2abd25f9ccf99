// The next plain ninja heals a build that was killed or that ran out of disk.
// KGEN_SEED is the first seed, and KGEN_KILLS the number of kills.
#include <random>

#include "tests/e2e/compiler_cache.h"
#include "tests/e2e/edited_project.h"
#include "tests/support/killed_build.h"

namespace kgen::test {

TEST_CASE("a kill comes at the same point each time") {
  const auto kill_at = [](size_t place) {
    const EditedProject project(1, false);
    project.space.generate();
    return kill_during_build(project.space.path("out"), Victim::tool, place);
  };
  const std::string first = kill_at(1);
  CHECK_HAS(first, "clang");
  CHECK(kill_at(1) == first);
  CHECK(kill_at(5) == kill_at(5));
  CHECK(kill_at(5) != first);
  CHECK(kill_at(100'000).empty());
}

TEST_CASE("the next ninja heals a SIGKILL of ninja, of kgen or of a tool") {
  bool is_cached = false;
  SUBCASE("without a cache") { is_cached = false; }
  SUBCASE("through ccache") { is_cached = true; }
  const CompilerCache cache(true);
  const unsigned wanted = number_from_environment("KGEN_KILLS", is_cached ? 8 : 12);
  unsigned kills = 0;
  for (unsigned seed = number_from_environment("KGEN_SEED", 1); kills < wanted; ++seed) {
    std::mt19937 random(seed);
    EditedProject project(seed, false);
    project.space.generate(is_cached ? cache.option() : Strings());
    const unsigned kills_before = kills;
    for (int round = 0; round < 20 && kills < wanted; ++round) {
      if (is_cached && round % 2 == 1) project.build_elsewhere(cache.option());
      const auto victim = static_cast<Victim>((kills + round / 10) % 4);
      const size_t place = 1 + random() % (victim == Victim::tool        ? 6
                                           : victim == Victim::generator ? 12
                                                                         : 40);
      const std::string killed_at = kill_during_build(project.space.path("out"), victim, place);
      if (!killed_at.empty()) {
        INFO("killed at point ", place, ", in ", killed_at);
        ++kills;
        if (random() % 3 == 0) project.edit();
        INFO(project.history());
        REQUIRE(project.build_and_compare() == Strings{});
        // Ninja may repeat a step that ended after it was killed, having lost its list of headers.
        project.space.build();
        REQUIRE(project.space.has_no_work());
      }
      project.edit();
    }
    REQUIRE(kills > kills_before);
    fmt::print("seed {}: {} kills healed so far\n", seed, kills);
  }
}

TEST_CASE("a regeneration does not outlive its Ninja") {
  const Workspace space;
  // Generation asks an sccache for its version, which gives this one a way to hold it up.
  space.write_program(
      "sccache",
      "#!/bin/sh\n[ -e ../hold ] || exit 0\necho $PPID > ../id\nrm ../hold\ntimeout "
      "120 sh -c 'while [ -e ../id ]; do sleep 0.02; done'\n");
  space.write("k.c", c_kernel("k"));
  space.write("kgen.yaml", "archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c}\n");
  space.generate({"--launcher", space.path("sccache")});
  space.write("hold", "");
  space.write("kgen.yaml", space.read("kgen.yaml") + "# Generate again.\n");
  kill_ninja_at_hold(space);
  const pid_t generator = std::stoi(space.read("id"));
  wait_until([&] { return !role_of(generator); });
}

TEST_CASE("the next ninja heals writes that failed half way") {
  EditedProject project(2, false);
  project.space.generate();
  int failures = 0;
  // In blocks of 512 bytes. With the signal ignored, a write fails as it does on a full disk.
  for (const int limit : {0, 1, 2, 4, 8, 16, 64}) {
    const std::string script = fmt::format("trap '' XFSZ; ulimit -f {}; exec ninja -C out", limit);
    failures += project.space.run({"sh", "-c", script}).ok() ? 0 : 1;
    INFO(project.history());
    REQUIRE(project.build_and_compare() == Strings{});
    project.edit();
  }
  CHECK(failures >= 4);
}

TEST_CASE("a command that is killed half way runs again, or its output goes with its target") {
  const Workspace space;
  space.write_program("make.sh", R"(#!/bin/sh
echo half > "$1"
if [ -e ../stop ]; then kill -KILL $PPID; exit; fi
echo whole > "$1"
)");
  space.write("stop", "");
  space.write("kgen.yaml",
              "archs: gfx90a\ntargets:\n  c: {kind: command, outputs: c.txt, run: "
              "[$(source_dir)/make.sh, c.txt]}\n");
  space.generate();
  REQUIRE_FALSE(space.try_build().ok());
  REQUIRE(space.read("out/c.txt") == "half\n");
  space.remove("stop");
  SUBCASE("again") {
    space.build();
    CHECK(space.read("out/c.txt") == "whole\n");
  }
  SUBCASE("removed") {
    space.write("kgen.yaml", replace_all(space.read("kgen.yaml"), "c.txt", "d.txt"));
    space.build();
    CHECK_FALSE(space.exists("out/c.txt"));
  }
}

}  // namespace kgen::test
