// Two projects under one parent build, on the oldest, the installed and the newest Ninja.
#include <fmt/format.h>

#include "tests/e2e/other_tools.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

constexpr std::string_view project = R"(archs: gfx90a
pools: {narrow: 2}
targets:
  k: {kind: code_object, sources: k.c, pool: narrow}
  table: {kind: embed, deps: k}
  both: {kind: bundle, deps: k, install: lib}
)";

// Every name that Ninja or a generated rule reads, and the names of kgen's rules and pools.
std::string hostile_parent(const std::string& lines) {
  std::string text;
  for (const std::string& name :
       split("kgen arch chip cuid also label bar command description depfile deps dyndep generator "
             "restat rspfile rspfile_content msvc_deps_prefix",
             " ")) {
    text += name + " = leaked; false\n";
  }
  // At the top level, these three would break the parent's own phony edge.
  text += replace_all(lines, "\nbuild ", "\ndyndep =\ndeps =\ndepfile =\nbuild ");
  return "builddir = logs\npool narrow\n  depth = 1\nrule compile_1\n  command = false\n"
         "rule kgen_regenerate\n  command = false\n" +
         text;
}

class Parent : public Workspace {
 public:
  explicit Parent(std::string ninja, const Strings& prefixes = {"a", "b"})
      : ninja_(std::move(ninja)) {
    for (const std::string& prefix : prefixes) {
      const std::string folder = fmt::format("project{}", ++count_);
      write(folder + "/kgen.yaml", project);
      write(folder + "/k.h", "#define VALUE 1\n");
      write(folder + "/k.c", "#include \"k.h\"\n" + c_kernel(folder, "VALUE"));
      const std::string printed = generate({folder, "--subninja", prefix});
      lines = printed.substr(printed.rfind("\n\n") + 2);
    }
  }

  std::string ninja(const Strings& arguments = {}) const {
    Strings command{ninja_, "-C", "out"};
    append(command, arguments);
    return must(command);
  }

  // What kgen printed last, for the parent's manifest.
  std::string lines;

 private:
  std::string ninja_;
  int count_ = 0;
};

}  // namespace

TEST_CASE("projects with the same names share a parent, whose variables do not reach them") {
  for (const std::string& ninja : every_ninja()) {
    CAPTURE(ninja);
    const Parent parent(ninja);
    parent.write("out/build.ninja", hostile_parent(parent.lines));
    const std::string output = parent.ninja();
    CHECK_LACKS(output, "leaked");
    CHECK_LACKS(output, "warning");
    CHECK_LACKS(output, "INSTALL");
    CHECK(parent.kernels("out/a/gfx90a/k.hsaco") == Strings{"project1"});
    CHECK(parent.kernels("out/b/gfx90a/k.hsaco") == Strings{"project2"});
    CHECK_HAS(parent.ninja(), "no work to do");

    // Without a default, it has built what the aliases build, and nothing else.
    const auto commands = [&](Strings goals) {
      goals.insert(goals.begin(), {"-t", "commands"});
      Strings steps = split(parent.ninja(goals), "\n");
      std::erase_if(steps, [](const std::string& step) { return contains(step, "--regenerate"); });
      std::ranges::sort(steps);
      return steps;
    };
    CHECK(commands({}) == commands({"a/all", "b/all"}));
    CHECK(parent.output_hashes("out/a").size() == 4);

    const std::string before = parent.read("out/b/both.hipfb");
    parent.write("project2/k.h", "#define VALUE 2\n");
    parent.ninja({"a/all"});
    CHECK(parent.read("out/b/both.hipfb") == before);
    parent.ninja({"b/both"});
    CHECK(parent.read("out/b/both.hipfb") != before);
  }
}

TEST_CASE("the parent keeps its default, and an edit of either description takes one run") {
  for (const std::string& ninja : every_ninja()) {
    CAPTURE(ninja);
    const Parent parent(ninja, {"gpu/a b", "gpu/ab"});
    parent.write("out/build.ninja",
                 parent.lines +
                     "rule copy\n  command = cp $in $out\nbuild all: copy gpu/a$ b/gfx90a/k.hsaco\n"
                     "default all\n");
    parent.ninja();
    CHECK(parent.kernels("out/all") == Strings{"project1"});
    CHECK(!parent.exists("out/gpu/a b/table.c"));
    CHECK(!parent.exists("out/gpu/ab/gfx90a/k.hsaco"));

    parent.write("project1/kgen.yaml",
                 std::string(project) + "defaults: {defines: project1=new}\n");
    parent.ninja();
    CHECK(parent.kernels("out/all") == Strings{"new"});
    parent.write("project2/kgen.yaml", std::string(project) + "  added: {kind: bundle, deps: k}\n");
    parent.ninja({"gpu/ab/added"});
    CHECK(parent.bundle_ids("out/gpu/ab/added.hipfb") == Strings{"gfx90a"});
    CHECK_HAS(parent.ninja(), "no work to do");
  }
}

TEST_CASE("a pool of 2 holds under a parent's -j32") {
  for (const std::string& ninja : every_ninja()) {
    CAPTURE(ninja);
    const Parent parent(ninja, {"a"});
    parent.write("project1/kgen.yaml", R"(pools: {narrow: 2}
targets:
  step_$(n):
    kind: command
    matrix: {n: [1, 2, 3, 4, 5, 6]}
    run: [touch, $(build_dir)/done_$(n)]
    outputs: done_$(n)
    pool: narrow
)");
    parent.write("out/build.ninja", hostile_parent(parent.lines));
    CHECK(most_steps_at_once(parent, {ninja, "-C", "out", "-j32", "a/all"}) == 2);
  }
}

TEST_CASE("the printed lines leave out a project whose folder is gone") {
  const Parent parent("ninja");
  CHECK(parent.lines ==
        "subninja a/build.ninja\nsubninja b/build.ninja\n"
        "build build.ninja: phony a/build.ninja b/build.ninja\n");
  parent.remove("out/a");
  CHECK_LACKS(parent.generate({"project2", "--subninja", "b"}), "a/build.ninja");
}

}  // namespace kgen::test
