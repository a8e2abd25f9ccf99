// The next plain ninja heals a build that was killed or that ran out of disk.
// KGEN_SEED is the first seed, and KGEN_KILLS the number of kills.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "tests/e2e/compiler_cache.h"
#include "tests/e2e/edited_project.h"

namespace kgen::test {
namespace {

enum class Victim : std::uint8_t { ninja, generator, action, tool };

// Ids rise, so a parent is listed before its children.
std::vector<pid_t> descendants_of(pid_t root) {
  std::vector<pid_t> found;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const long long process = parse_integer(entry.path().filename().string()).value_or(0);
    if (process <= root) continue;
    const std::string status = try_read_file(entry.path() / "stat").value_or("");
    const Strings after_name = split(status.substr(status.rfind(')') + 1), " ");
    if (after_name.size() < 2) continue;
    const pid_t parent = std::stoi(after_name[1]);
    if (parent == root || has(found, parent)) found.push_back(static_cast<pid_t>(process));
  }
  return found;
}

// Nothing for a shell, and for a process that has ended.
std::optional<Victim> role_of(pid_t process) {
  const Strings words = split(try_read_file(fmt::format("/proc/{}/cmdline", process)).value_or(""),
                              std::string_view("\0", 1));
  if (words.size() < 2 || words[0] == "/bin/sh" || words[0] == "ninja") return std::nullopt;
  if (file_name_of(words[0]) != "kgen") return Victim::tool;
  return words[1] == "action" ? Victim::action : Victim::generator;
}

pid_t start_ninja(const Workspace& space) {
  const std::string folder = space.path("out");
  const pid_t ninja = fork();
  if (ninja == 0) {
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execlp("ninja", "ninja", "-C", folder.c_str(), nullptr);
    _exit(127);
  }
  REQUIRE(ninja > 0);
  return ninja;
}

// Counting processes, unlike waiting, reaches all parts of a build on a machine of any speed.
// Returns whether the kill broke the build.
bool kill_during_build(const Workspace& space, Victim victim, std::mt19937& random) {
  const size_t place = victim == Victim::generator ? 1 : 1 + random() % 4;
  const auto delay = static_cast<useconds_t>(random() % 12'000);
  const pid_t ninja = start_ninja(space);
  std::set<pid_t> seen;
  int status = 0;
  while (waitpid(ninja, &status, WNOHANG) == 0) {
    for (const pid_t process : descendants_of(ninja)) {
      const std::optional<Victim> role = role_of(process);
      const bool counts = role && (victim == Victim::ninja || role == victim);
      if (!counts || !seen.insert(process).second || seen.size() != place) continue;
      usleep(delay);
      if (victim == Victim::ninja) {
        kill(ninja, SIGKILL);
      } else if (has(descendants_of(ninja), process)) {
        kill(process, SIGKILL);
      }
    }
    usleep(2000);
  }
  return status != 0;
}

}  // namespace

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
      const bool was_killed =
          kill_during_build(project.space, static_cast<Victim>((kills + round / 10) % 4), random);
      if (was_killed) {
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
  space.write_program("sccache",
                      "#!/bin/sh\n[ -e ../hold ] || exit 0\necho $PPID > ../id\nrm ../hold\nwhile "
                      "[ -e ../id ]; do sleep 0.02; done\n");
  space.write("k.c", c_kernel("k"));
  space.write("kgen.yaml", "archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c}\n");
  space.generate({"--launcher", space.path("sccache")});
  space.write("hold", "");
  space.must({"sh", "-c",
              "ninja -C out >/dev/null 2>&1 & while [ -e hold ]; do sleep 0.02; done; kill -9 $!"});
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
