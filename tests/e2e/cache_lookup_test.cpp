// One hit of ccache or sccache stands for all the steps of a result.
#include <fmt/format.h>

#include "generator/build_dir/record.h"
#include "rules/base/files.h"
#include "tests/e2e/compiler_cache.h"
#include "tests/e2e/other_tools.h"
#include "tests/e2e/padding.h"

namespace kgen::test {
namespace {

const std::string& project() {
  static const std::string text = std::string(bare_hip) + R"(archs: [gfx906, gfx90a]
targets:
  objects: {kind: host_object, per_source: true, sources: [a.hip, b.hip]}
)";
  return text;
}

const Strings& cache_hits() {
  static const Strings steps{"LOOKUP a.hip and 1 more", "MATERIALIZE a.hip", "MATERIALIZE b.hip"};
  return steps;
}

// Only the device passes of a.hip read value.h.
class TwoSources : public Workspace {
 public:
  TwoSources() {
    write("kgen.yaml", project());
    set_value(1);
    write("a.hip", launch_declarations +
                       std::string("#ifdef __HIP_DEVICE_COMPILE__\n#include "
                                   "\"value.h\"\n#else\n#define VALUE 0\n#endif\n") +
                       hip_kernel("a", "VALUE"));
    write("b.hip", launch_declarations + hip_kernel("b"));
  }

  void set_value(int value) const { write("value.h", fmt::format("#define VALUE {}\n", value)); }
  Strings rebuild(const CompilerCache& cache, Strings options = {}) const {
    must({"rm", "-rf", "out"});
    append(options, cache.option());
    generate(options);
    return build();
  }
};

TEST_CASE("a second checkout takes one hit for each result, and then follows its edits") {
  const CompilerCache cache(pick_ccache());
  TwoSources().rebuild(cache);
  cache.forget_counts();
  const TwoSources space;
  CHECK(space.rebuild(cache) == cache_hits());
  CHECK(cache.hits() == 2);
  CHECK(space.has_no_work());
  check_equals_uncached(space);
  CHECK(space.must({kgen_program(), "report", "-B", "out"}) ==
        space.must({kgen_program(), "report", "-B", "reference"}));

  space.set_value(2);
  const Strings steps = space.build();
  CHECK(has(steps, "HIP gfx90a a.hip"));
  CHECK_LACKS(join(steps, "\n"), "b.hip");
  check_equals_uncached(space);
}

TEST_CASE("an sccache that takes no preprocessed source keeps results too") {
  const CompilerCache cache(false, conda_tool("sccache-0.11", "sccache"));
  TwoSources().rebuild(cache);
  const TwoSources space;
  CHECK(space.rebuild(cache) == cache_hits());
  check_equals_uncached(space);
}

TEST_CASE("a cache keeps a result for each version of a header") {
  const CompilerCache cache(pick_ccache());
  const TwoSources space;
  space.rebuild(cache);
  space.set_value(2);
  check_follows(space);
  for (const int value : {1, 2}) {
    space.set_value(value);
    CHECK(space.rebuild(cache) == cache_hits());
    check_equals_uncached(space);
  }
}

TEST_CASE("a new architecture misses only on its own steps") {
  const CompilerCache cache(true);
  const TwoSources space;
  space.rebuild(cache);
  cache.forget_counts();
  space.rebuild(cache, {"--arch", "gfx906,gfx908,gfx90a"});
  // For each source: two device passes, their links and the host pass.
  CHECK(cache.hits() == 10);
  check_equals_uncached(space, {"--arch", "gfx906,gfx908,gfx90a"});
}

TEST_CASE("a step does not trust a code object that a hit has overwritten") {
  const CompilerCache cache(true);
  const TwoSources space;
  const TwoSources other;
  space.rebuild(cache);
  const std::string first = space.read("a.hip");
  for (const TwoSources* checkout : {&other, &space}) {
    checkout->write("a.hip", launch_declarations + hip_kernel("a", "2"));
  }
  other.rebuild(cache);
  CHECK(space.build() == Strings{"LOOKUP a.hip and 1 more", "MATERIALIZE a.hip"});
  // No entry has this text, and it compiles to the objects that are still there.
  space.write("a.hip", first + "// back\n");
  check_follows(space);
}

TEST_CASE("the code objects of a cached result can be goals") {
  const CompilerCache cache(true);
  const TwoSources space;
  space.rebuild(cache);
  space.build({"-t", "clean"});
  space.build({"gfx90a", "all"});
  CHECK(space.build({"gfx90a", "all"}).empty());
  check_equals_uncached(space);
}

TEST_CASE("misses precompile their headers once there are enough, and follow them") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  const auto write_source = [&](const std::string& name, const std::string& value) {
    space.write(name + ".hip", "#include \"shared.h\"\n" + hip_kernel(name, value));
  };
  const auto write_header = [&](int value) {
    space.write("shared.h", fmt::format("#pragma once{}#define VALUE {}\n", padding(), value));
  };
  const auto fresh_build = [&] {
    space.must({"rm", "-rf", "out"});
    return space.make(std::string(bare_hip) +
                          "archs: [gfx90a]\ntargets:\n  k: {kind: code_object, per_source: true, "
                          "sources: '*.hip'}\n",
                      cache.option());
  };
  const auto uses_precompiled = [&] {
    const std::string folder = space.path("out/.kgen/records/");
    return std::ranges::any_of(list_folder(folder), [&](const FolderEntry& entry) {
      return !Record::parse(read_file(folder + entry.name)).value().precompiled.empty();
    });
  };
  for (const char* name : {"a", "b", "c", "d"}) write_source(name, "VALUE");
  write_header(1);
  CHECK(!starting_with(fresh_build(), "PCH").empty());
  CHECK(uses_precompiled());
  write_header(2);
  check_follows(space);
  CHECK(fresh_build().size() == 5);

  write_source("a", "VALUE + 1");
  CHECK(starting_with(fresh_build(), "PCH").empty());
  write_source("a", "VALUE + 2");
  CHECK(starting_with(space.build(), "PCH").empty());
  CHECK(!uses_precompiled());
  write_source("a", "VALUE + 3");
  CHECK(!starting_with(space.build(), "PCH").empty());
  CHECK(uses_precompiled());
  check_equals_uncached(space);
}

TEST_CASE("a hit repeats the warnings of its steps") {
  const CompilerCache cache(pick_ccache());
  const TwoSources space;
  space.write("value.h", "#warning look here\n#define VALUE 1\n");
  space.rebuild(cache);
  space.build({"-t", "clean"});
  const std::string output = space.try_build().output;
  CHECK_LACKS(output, "[step] HIP");
  CHECK_HAS(output, "look here");
}

TEST_CASE("a result that holds the time of its build is not kept whole") {
  const CompilerCache cache(true);
  const TwoSources space;
  space.write("value.h", "#define VALUE __TIME__[7]\n");
  space.rebuild(cache);
  const Strings steps = space.rebuild(cache);
  CHECK(has(steps, "HIP gfx90a a.hip"));
  CHECK(!has(steps, "HIP gfx90a b.hip"));
}

TEST_CASE("a result is not kept when a header changes or arrives while its steps run") {
  std::string change;
  SUBCASE("changes") { change = "echo '#define VALUE 2' > ../late/value.h"; }
  SUBCASE("arrives") { change = "echo '#define VALUE 2' > ../early/value.h"; }
  const CompilerCache cache(true);
  const Workspace space;
  space.write("early/other.h", "");
  space.write("late/value.h", "#define VALUE 1\n");
  space.write("k.c", "#include <value.h>\n" + c_kernel("k", "VALUE"));
  space.write_program(
      "ld.lld", fmt::format("#!/bin/sh\ncase $* in *.kgen/*) {};; esac\nexec {} \"$@\"\n", change,
                            stock().tool("ld.lld")));
  space.write("kgen.yaml",
              "archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c, include_dirs: "
              "[early, late]}\n");
  Strings options{"--tool", "ld.lld=" + space.path("ld.lld")};
  append(options, cache.option());
  space.generate(options);
  space.build();
  space.must({"rm", "-r", "out"});
  space.generate(options);
  space.build();
  check_equals_uncached(space);
}

TEST_CASE("a lookup that a killed Ninja left behind gives no later build its answer") {
  const CompilerCache cache(true);
  const Workspace space;
  // The first call after `hold` appears lasts until the next build waits for its lock, or links.
  space.write_program("ccache", R"(#!/bin/sh
if rm ../hold 2>/dev/null; then
  for try in $(seq 6000); do
    grep -q -e "->.*:$(stat -c %i .kgen/locks) " /proc/locks && touch ../waited && break
    [ -e ../linking ] && break
    sleep 0.02
  done
fi
exec ccache "$@"
)");
  space.write_program(
      "ld.lld",
      fmt::format("#!/bin/sh\ncase $* in *.kgen/*) touch ../linking;; esac\nexec {} \"$@\"\n",
                  stock().tool("ld.lld")));
  space.write("k.c", c_kernel("k", "VALUE"));
  const std::string yaml =
      "archs: [gfx90a]\ntargets:\n  k:\n    kind: code_object\n    sources: k.c\n";
  space.make(yaml + "    defines: VALUE=1\n",
             {"--launcher", space.path("ccache"), "--tool", "ld.lld=" + space.path("ld.lld")});
  space.build({"-t", "clean"});
  space.rename("linking", "hold");
  kill_ninja_at_hold(space);
  space.write("kgen.yaml", yaml + "    defines: VALUE=2\n");
  space.build();
  CHECK(space.exists("waited"));
  check_equals_uncached(space);
}

TEST_CASE("a cache that is off, read-only or gone builds the same") {
  const CompilerCache cache(true);
  const TwoSources space;
  for (const char* name : {"CCACHE_DISABLE", "CCACHE_READONLY"}) {
    const ScopedVariable setting(name, "1");
    space.rebuild(cache);
    CHECK(has(space.rebuild(cache), "HIP gfx90a a.hip"));
    check_equals_uncached(space);
  }
  space.rebuild(cache);
  CHECK(space.rebuild(cache) == cache_hits());
  space.must({"ccache", "--clear"});
  space.set_value(2);
  check_follows(space);
}

TEST_CASE("a cache that is set up wrongly is heard, and a miss is not") {
  const CompilerCache cache(true);
  const TwoSources space;
  space.generate(cache.option());
  CHECK_LACKS(space.try_build().output, "warning");
  space.build({"-t", "clean"});
  const ScopedVariable setting("CCACHE_MAXSIZE", "huge");
  const ProcessResult result = space.try_build();
  CHECK(result.ok());
  CHECK_HAS(result.output, "without the compiler cache");
  CHECK_HAS(result.output, "huge");
}

TEST_CASE("jobs that came from the cache can be joined, but not with other headers") {
  const CompilerCache cache(true);
  const TwoSources space;
  for (const char* arch : {"gfx906", "gfx90a"}) {
    space.rebuild(cache, {"--arch", arch});
    CHECK(space.rebuild(cache, {"--arch", arch}) == cache_hits());
    space.rename("out", arch);
  }
  space.rebuild(cache, {"--join", "gfx906", "gfx90a"});
  check_equals_uncached(space);
  space.set_value(2);
  CHECK_HAS(space.try_build().output, "another version of");
}

TEST_CASE("a subninja is looked up on every Ninja, and a dry run needs no cache") {
  const CompilerCache cache(true);
  const TwoSources space;
  Strings options{"--subninja", "kernels"};
  append(options, cache.option());
  for (const std::string& ninja : every_ninja()) {
    CAPTURE(ninja);
    space.must({"rm", "-rf", "out"});
    const std::string printed = space.generate(options);
    space.write("out/build.ninja", printed.substr(printed.rfind("\n\n") + 2));
    space.must({ninja, "-C", "out"});
    space.must({ninja, "-C", "out", "-t", "clean"});
    CHECK_HAS(
        space.must({ninja, "-C", "out", "-n", "-f", space.path("out/build.ninja"), "kernels/all"}),
        "MATERIALIZE");
    CHECK_LACKS(space.must({ninja, "-C", "out"}), "HIP");
    CHECK(space.bundle_ids("out/kernels/a.o") == Strings{"gfx906", "gfx90a"});
    CHECK_HAS(space.must({ninja, "-C", "out"}), "no work to do");
  }
}

TEST_CASE("outputs with odd names come from the cache") {
  const CompilerCache cache(pick_ccache());
  const Workspace space;
  space.write("a $b: c.c", c_kernel("k"));
  space.make(R"(archs: [gfx90a]
targets:
  odd: {kind: code_object, sources: "a $$b: c.c", output: "it's $$x: é=1/$(arch) #.hsaco"}
  bar: {kind: code_object, sources: "a $$b: c.c", output: "a|b/$(arch).hsaco", optimize: 1}
)",
             cache.option());
  space.build({"-t", "clean"});
  // Ninja cannot be told of an output with a `|` in mid-build, so that one's link is a step.
  CHECK(space.build() == Strings{"LLD gfx90a a $b: c.c", "LOOKUP a $b: c.c and 1 more",
                                 "MATERIALIZE gfx90a a $b: c.c", "MATERIALIZE gfx90a a $b: c.c"});
  CHECK(space.has_no_work());
  check_equals_uncached(space);
}

}  // namespace
}  // namespace kgen::test
