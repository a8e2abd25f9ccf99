// kgen why, held against what Ninja then does.
#include <fmt/format.h>

#include "tests/e2e/json_query.h"

namespace kgen::test {
namespace {

class Explained : public Workspace {
 public:
  explicit Explained(const Strings& arguments = {}) {
    write("inc/n.h", "#define N 1\n");
    write("a.c", "#include \"n.h\"\n" + c_kernel("a", "N"));
    write("b.c", c_kernel("b"));
    write("kgen.yaml", project(""));
    generate(arguments);
  }

  static std::string project(const std::string& more) {
    return fmt::format(R"(archs: gfx90a
targets:
  a: {{kind: bundle, sources: a.c, include_dirs: inc}}
  b: {{kind: code_object, sources: b.c{}}}
)",
                       more);
  }

  std::string why(const std::string& goal = "all") const {
    return must({kgen_program(), "why", "-Bout", goal});
  }

  // Every step that runs must be foretold, and every one that `will_run` must run.
  void check_forecast(std::string_view cause) const {
    CHECK_HAS(why(), cause);
    const std::string json = must({kgen_program(), "why", "-Bout", "--json"});
    const auto names = [&](const std::string& list) {
      return split(
          json_query(json, "';'.join(s['name'] for c in j['causes'] for s in " + list + ")"), ";");
    };
    const Strings certain = names("c['will_run']");
    const Strings possible = names("c['will_run'] + c['may_run']");
    const Strings ran = build();
    CHECK(!certain.empty());
    for (const std::string& step : certain) CHECK_MESSAGE(has(ran, step), step);
    for (const std::string& step : ran) CHECK_MESSAGE(has(possible, step), step);
    CHECK(why() == "Ninja has nothing to do.\n");
  }
};

}  // namespace

TEST_CASE("why names the file or setting behind each step that Ninja then runs") {
  const Explained space;
  space.check_forecast("not built yet");

  space.write("inc/n.h", "#define N 2\n");
  CHECK(space.why("b") == "Ninja has nothing to do.\n");
  CHECK_HAS(space.why("a.c"), "C gfx90a a.c");
  space.check_forecast("inc/n.h changed\n  C gfx90a a.c\n");

  space.write("n.h", "#define N 3\n");
  space.check_forecast("n.h is new");
  space.write("kgen.yaml", Explained::project(", defines: [WIDE]"));
  space.check_forecast("-DWIDE ('defines' at kgen.yaml:4:");
  space.write("b.c", space.read("b.c"));
  space.check_forecast("b.c was touched");
  space.remove("out/gfx90a/b.hsaco");
  space.check_forecast("an output was deleted");
  CHECK_HAS(space.run({kgen_program(), "why", "-Bout", "gfx90"}).output, "did you mean 'gfx90a'?");
}

TEST_CASE("why names a tool that has changed, and changes nothing itself") {
  const Explained space;
  space.build();
  space.write_program("tools/ld.lld", "#!/bin/sh\nexec " + stock().tool("ld.lld") + " \"$@\"\n");
  space.generate({"--tool", "ld.lld=" + space.path("tools/ld.lld")});
  const Strings listing{"find", "out", "-printf", "%p %T@\\n"};
  const std::string before = space.must(listing);
  CHECK_LACKS(space.why(), "C gfx90a");
  CHECK(space.must(listing) == before);
  space.check_forecast("ld.lld changed: ");
}

TEST_CASE("why, show and report work on an adopted build") {
  const Workspace space;
  const std::string manifest = fmt::format(
      "rule hip\n  command = {} -x hip --offload-arch=gfx90a -nogpulib {} -O2 -c $in -o $out\n"
      "build k.o: hip ../k.hip\n",
      stock().tool("clang++"), join(stock().hip_flags, " "));
  space.write("out/build.ninja", manifest);
  space.write("k.hip", hip_kernel("k", "4660"));
  CHECK_HAS(space.must({kgen_program(), "adopt", "out"}), "adopted 1 of the 1");
  CHECK_HAS(space.must({kgen_program(), "show", "asm", "k.hip", "-Bout/kgen"}), "0x1234");
  space.write("k.hip", hip_kernel("k", "2"));
  CHECK_HAS(space.must({kgen_program(), "report", "-Bout"}), "gfx90a*");
  const std::string why = space.must({kgen_program(), "why", "-Bout"});
  CHECK_HAS(why, "k.hip changed\n");
  CHECK_LACKS(why, "warning");
  space.write("out/build.ninja", replace_all(manifest, "-O2", "-O1"));
  CHECK_HAS(space.must({kgen_program(), "why", "-Bout"}), "has changed since it was adopted");
}

}  // namespace kgen::test
