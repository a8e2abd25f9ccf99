// --join: the jobs' parts give the bytes of a one-machine build, or an error.
#include "rules/base/files.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

// Builds each job of the matrix in another checkout, which is then deleted. Returns the options
// that join what is left: the job folders, without intermediates that are not parts.
Strings build_jobs_elsewhere(const Workspace& space, const Strings& options = {}) {
  Strings matrix{kgen_program(), "matrix"};
  append(matrix, space.toolchain.options);
  append(matrix, options);
  const Workspace other(space.toolchain);
  other.must({"cp", "-R", space.path("."), "checkout"});
  other.write("matrix.json", space.must(matrix));
  const std::string filter = R"(.jobs[] | [.name, .arch, .goals] | join(" "))";
  Strings join{"--join"};
  for (const std::string& line : split(other.must({"jq", "-r", filter, "matrix.json"}), "\n")) {
    const Strings job = split(line, " ");
    Strings arguments{"checkout", "-B", "deep/" + job[0], "--arch", job[1]};
    append(arguments, options);
    other.generate(arguments);
    Strings goals{"-C", "deep/" + job[0]};
    goals.insert(goals.end(), job.begin() + 2, job.end());
    CHECK(starting_with(other.build(goals), "HIP host").empty());
    join.push_back("jobs/" + job[0]);
  }
  other.must({"find", "deep", "-path", "*/.kgen/*", "(", "-name", "*.bc", "-o", "-name", "*.o",
              "-o", "-path", "*/pch/*", ")", "-type", "f", "-delete"});
  space.must({"cp", "-R", other.path("deep"), "jobs"});
  append(join, options);
  return join;
}

// Returns the steps of the join.
Strings check_join_equals_whole(const Workspace& space, const Strings& options = {}) {
  space.generate(build_jobs_elsewhere(space, options));
  Strings steps = space.build();
  CHECK(space.has_no_work());
  for (const std::string& step : steps) {
    const bool is_for_device = contains(step, " gfx") && !contains(step, " host ");
    const bool is_cheap =
        has(Strings{"IMPORT", "UNBUNDLE", "SECTION", "BUNDLE"}, split(step, " ")[0]);
    CHECK_MESSAGE((!is_for_device || is_cheap), step);
  }
  Strings whole{"-B", "whole"};
  append(whole, options);
  space.generate(whole);
  space.build({"-C", "whole"});
  CHECK(space.output_hashes() == space.output_hashes("whole"));
  return steps;
}

class TwoJobs : public Workspace {
 public:
  TwoJobs() {
    write("kgen.yaml", yaml);
    write("value.h", "#define VALUE 1\n");
    write("src/k.c", "#include \"../value.h\"\n" + c_kernel("k", "VALUE"));
    for (const char* arch : {"gfx906", "gfx90a"}) {
      generate({"-B", arch, "--arch", arch});
      build({"-C", arch});
    }
  }

  // What stops the join, in kgen or in Ninja.
  std::string failure(Strings arguments = {}) const {
    append(arguments, join);
    ProcessResult result = try_generate(arguments);
    if (result.ok()) result = try_build();
    CHECK(!result.ok());
    return result.output;
  }

  const Strings join{"--join", "gfx906", "gfx90a"};
  const std::string yaml = R"(archs: [gfx906, gfx90a]
options: {level: 1}
variants: {debug: {debug: true}}
targets:
  both: {kind: bundle, deps: k}
  k: {kind: code_object, sources: src/*.c}
)";
};

}  // namespace

TEST_CASE("joined bundles, tables, libraries and fixed targets equal a one-machine build") {
  const Workspace space;
  space.write("kgen.yaml", R"(archs: [gfx90a, gfx1030, gfx1031]
fold: {gfx10-3-generic: gfx103*}
defaults: {code_object_version: 6}
variants: {paged: {features: xnack+}}
targets:
  header:
    kind: command
    run: [cp, $(source_dir)/value.in, $(build_dir)/value.h]
    inputs: value.in
    outputs: value.h
  library: {kind: bitcode, sources: library.c}
  k: {kind: code_object, pipeline: lto, minimize: true, sources: k.c, deps: [library, header]}
  text: {kind: code_object, section: .text, sources: plain.c}
  fixed: {kind: code_object, sources: plain.c, archs: [gfx906]}
  direct: {kind: bundle, sources: plain.c, compress: true}
  collected: {kind: bundle, deps: [k, fixed]}
  unbundled: {kind: code_object, deps: direct}
  table: {kind: embed, deps: [k, text, fixed, collected, unbundled]}
)");
  space.write("value.in", "#define VALUE 3\n");
  space.write("library.c", "int helper(void) { return 2; }\n");
  space.write("k.c", "#include <value.h>\nint helper(void);\n" + c_kernel("k", "VALUE + helper()"));
  space.write("plain.c", c_kernel("plain"));
  CHECK(starting_with(check_join_equals_whole(space, {"--variant", "paged"}), "IMPORT gfx906")
            .size() == 1);
  CHECK(space.bundle_ids("out/collected.hipfb") ==
        Strings{"gfx10-3-generic", "gfx906:xnack+", "gfx90a:xnack+"});

  space.write("value.in", "#define VALUE 4\n");
  CHECK_HAS(space.try_build().output, "another version of '" + space.path("out/value.h"));
}

TEST_CASE("joined host objects equal a one-machine build, with and without rdc") {
  const Workspace space;
  space.write("kgen.yaml", R"(archs: [gfx906, gfx90a]
targets:
  apart: {kind: host_object, sources: [a.hip, b.hip]}
  linked: {kind: static_library, rdc: true, sources: [a.hip, b.hip]}
)");
  space.write("common.h", "#include <hip/hip_runtime.h>\n#define VALUE 1\n");
  for (const std::string name : {"a", "b"}) {
    space.write(name + ".hip", "#include \"common.h\"\n" + hip_kernel(name, "VALUE"));
  }
  CHECK(starting_with(check_join_equals_whole(space), "IMPORT").size() == 6);
  CHECK(space.kernels(space.unbundle("out/apart.o", "gfx906")) == Strings{"a"});

  // The jobs read this through a precompiled header.
  space.write("common.h", "#include <hip/hip_runtime.h>\n#define VALUE 2\n");
  CHECK_HAS(space.try_build({"kgen-parts"}).output,
            "another version of '" + space.path("common.h"));
}

TEST_CASE("a join refuses a job that lacked a shadowing header, but not one that had it") {
  const Workspace space;
  space.write("kgen.yaml", R"(archs: [gfx90a]
targets:
  k: {kind: bundle, sources: k.c, include_dirs: [early, middle, late]}
)");
  space.write("early/other.h", "");
  space.write("middle/value.h", "#define VALUE 1\n");
  space.write("late/value.h", "#define VALUE 2\n");
  space.write("k.c", "#include <stddef.h>\n#include <value.h>\n" + c_kernel("k", "VALUE"));
  check_join_equals_whole(space);
  for (const std::string name : {"early/value.h", "late/stddef.h"}) {
    space.write(name, "#define VALUE 3\n");
    CHECK_HAS(space.try_build().output, "the job lacked '" + space.path(name));
    space.remove(name);
    space.build();
  }
}

TEST_CASE("a join refuses a missing job, part or record") {
  const TwoJobs jobs;
  CHECK_HAS(jobs.refusal(jobs.yaml, {"--join", "gfx906"}), "no job has built 'k' for gfx90a");
  CHECK_HAS(jobs.failure({"--join", "src"}), "is not the build folder of a kgen job");
  CHECK_HAS(jobs.failure({"-B", "gfx906"}), "the join's own build folder");
  jobs.remove("gfx906/.kgen/records");
  CHECK_HAS(jobs.failure(), "no record of building 'gfx906/k.hsaco'");
  jobs.remove("gfx90a/gfx90a/k.hsaco");
  CHECK_HAS(jobs.try_build().output, "no job has built 'k' for gfx90a");
  CHECK(!jobs.exists("out/both.hipfb"));
}

TEST_CASE("a join refuses jobs of another description, option, variant or toolchain") {
  const TwoJobs jobs;
  CHECK_HAS(jobs.failure({"-Dlevel=2"}), R"(option level: "1" there, "2" here)");
  CHECK_HAS(jobs.failure({"--variant=debug"}), "variant: '' there, 'debug' here");
  Strings newer{kgen_program(), "-B", "gfx90a", "--arch", "gfx90a"};
  append(newer, current().options);
  jobs.must(newer);
  CHECK_HAS(jobs.failure(), "LLVM version: 22");
  jobs.write("kgen.yaml", jobs.yaml + "defaults: {optimize: 1}\n");
  CHECK_HAS(jobs.failure(), "differs in its description");
}

TEST_CASE("a join refuses a part that this checkout would not build, until its job runs again") {
  const TwoJobs jobs;
  jobs.generate(jobs.join);
  jobs.build();
  std::string expected;
  SUBCASE("an edited header") {
    jobs.write("value.h", "#define VALUE 2\n");
    expected = "another version of '" + jobs.path("value.h");
  }
  SUBCASE("a source that a glob now finds") {
    jobs.write("src/more.c", c_kernel("more"));
    expected = "the job built it without '../src/more.c'";
  }
  SUBCASE("a job that stopped before its link") {
    jobs.write("value.h", "#define VALUE 2\n");
    jobs.build({"-C", "gfx906"});
    const std::string objects = ".kgen/obj/gfx90a/";
    const std::string object = list_folder(jobs.path("gfx90a/" + objects)).at(0).name;
    jobs.build({"-C", "gfx90a", objects + object});
    expected = "the job has not rebuilt it since '.kgen/obj/gfx90a/";
  }
  SUBCASE("a job that was generated again but not built") {
    jobs.write("kgen.yaml", jobs.yaml + "defaults: {device_link_flags: --build-id=md5}\n");
    for (const char* arch : {"gfx906", "gfx90a"}) jobs.generate({"-B", arch, "--arch", arch});
    expected = "since its command changed";
  }
  SUBCASE("a replaced part") {
    jobs.write("gfx90a/gfx90a/k.hsaco", jobs.read("gfx906/gfx906/k.hsaco"));
    CHECK_HAS(jobs.try_build().output, "not the file that the job wrote");
    jobs.remove("gfx90a/gfx90a/k.hsaco");
    expected = "no job has built";
  }
  const ProcessResult result = jobs.try_build();
  CHECK(!result.ok());
  CHECK_HAS(result.output, expected);

  for (const char* arch : {"gfx906", "gfx90a"}) jobs.build({"-C", arch});
  jobs.build();
  jobs.generate({"-B", "whole"});
  jobs.build({"-C", "whole"});
  CHECK(jobs.output_hashes() == jobs.output_hashes("whole"));
}

}  // namespace kgen::test
