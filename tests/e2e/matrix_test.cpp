// kgen matrix, and the example workflows.
#include <fmt/format.h>

#include "tests/e2e/other_tools.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

class Planned : public Workspace {
 public:
  explicit Planned(std::string_view yaml) {
    write("kgen.yaml", yaml);
    for (const char* name : {"a", "b", "c"}) write(fmt::format("{}.c", name), c_kernel(name));
  }

  ProcessResult try_matrix(const Strings& arguments) const {
    Strings command{kgen_program(), "matrix"};
    append(command, toolchain.options);
    append(command, arguments);
    return run(command);
  }

  // One line a job, with the fields that `filter` picks.
  Strings jobs(const Strings& arguments, const std::string& filter = ".name, .arch") const {
    write(".matrix", try_matrix(arguments).output);
    return split(must({"jq", "-r", ".jobs[] | [" + filter + "] | join(\" \")", ".matrix"}), "\n");
  }

  // Runs the example's scripts in order, with GitLab's limit on names and its expansion of values.
  void run_gitlab_pipeline(const std::string& matrix_options = {}) const {
    copy_example("ci");
    write("gitlab.yml",
          replace_all(read("gitlab.yml"), "kgen matrix", "kgen matrix " + matrix_options));
    write("runner.py", R"(import itertools, os, string, subprocess, yaml

def run(job: dict, variables: dict) -> None:
    subprocess.run(["sh", "-ec", "\n".join(job["script"])], env=os.environ | variables, check=True)

run(yaml.safe_load(open("gitlab.yml"))["plan"], {})
pipeline = yaml.safe_load(open("pipeline.yml"))
for stage in pipeline["stages"]:
    hidden = pipeline[pipeline[stage]["extends"]]
    for row in hidden["parallel"]["matrix"]:
        axes = [value if isinstance(value, list) else [value] for value in row.values()]
        for values in itertools.product(*axes):
            assert len(f"{stage}: [{', '.join(values)}]") <= 255
            expanded = [string.Template(v).substitute(hidden.get("variables", {})) for v in values]
            run(pipeline[stage], dict(zip(row, expanded)))
)");
    must({"/usr/bin/python3", "runner.py"},
         {"PATH=" + binary_dir() + ":" + environment_variable("PATH"), "ROCM_PATH"});
  }
};

constexpr std::string_view one_target = "targets:\n  k: {kind: code_object, sources: a.c}\n";

}  // namespace

TEST_CASE("by default there is a job for each architecture and variant") {
  const Planned plain(fmt::format("archs: [gfx90a:xnack-, gfx1030]\n{}", one_target));
  CHECK(plain.try_matrix({"--format", "github"}).output ==
        R"({"include":[{"name":"gfx90a-xnack-","arch":"gfx90a:xnack-","variant":"",)"
        R"("goals":"kgen-parts"},{"name":"gfx1030","arch":"gfx1030","variant":"",)"
        R"("goals":"kgen-parts"}]})"
        "\n");
  CHECK(plain.jobs({"--arch", "gfx906"}) == Strings{"gfx906 gfx906"});
  CHECK(!plain.exists("build"));

  const Planned varied(fmt::format(
      "archs: [gfx90a, gfx1030]\nvariants: {{fast: {{}}, paged: {{features: xnack+}}}}\n{}",
      one_target));
  CHECK(varied.jobs({}, ".name, .arch, .variant") ==
        Strings{"gfx90a gfx90a ", "gfx1030 gfx1030 ", "gfx90a-fast gfx90a fast",
                "gfx1030-fast gfx1030 fast", "gfx90a-xnack+-paged gfx90a:xnack+ paged",
                "gfx1030-paged gfx1030 paged"});
  CHECK(varied.jobs({"--variant", "fast"}, ".variant") == Strings{"fast", "fast"});
  CHECK(varied.jobs({"--variant", ""}, ".name") == Strings{"gfx90a", "gfx1030"});
}

TEST_CASE("an architecture without device code gets no job") {
  const Planned project(R"(archs: [gfx906, gfx90a]
targets:
  k: {kind: code_object, sources: a.c, only_archs: gfx90a}
  host: {kind: static_library, sources: b.c}
)");
  CHECK(project.jobs({}) == Strings{"gfx90a gfx90a"});
}

TEST_CASE("matrix, check and list work without ROCm, and say what they leave unchecked") {
  const Planned project(R"(archs: [gfx90a, gfx1030]
variants: {paged: {features: xnack+}}
targets:
  k: {kind: code_object, sources: k.hip}
)");
  project.write("k.hip", hip_kernel("k"));
  const Strings with_rocm = project.jobs({}, ".variant, .goals, .compiles");
  // The first has a compiler but no HIP, and the second no compiler that works.
  for (const std::string& clang :
       {project.toolchain.llvm_root + "/bin", project.path("none/bin")}) {
    INFO(clang);
    project.write_program("none/bin/clang", "#!/bin/sh\nexit 1\n");
    const auto without_rocm = [&](const std::string& arguments) {
      return project.run({"sh", "-c", "\"$0\" " + arguments, kgen_program()},
                         {"ROCM_PATH=" + project.path("none"), "HIP_CLANG_PATH=" + clang});
    };
    CHECK_HAS(without_rocm("matrix > jobs.json").output, "not checked: ");
    CHECK(split(project.must({"jq", "-r", R"(.jobs[] | [.variant, .goals, .compiles] | join(" "))",
                              "jobs.json"}),
                "\n") == with_rocm);
    const ProcessResult check = without_rocm("check");
    CHECK(check.ok());
    CHECK_HAS(check.output, "not checked: ");
    CHECK_HAS(without_rocm("list").output, "gfx1030/k.hsaco");
    CHECK_HAS(without_rocm("check -D nothing=1").output, "error: ");
    CHECK(without_rocm("-B out").status == 1);
  }
}

TEST_CASE("a job holds a family, and all the chips of a fold") {
  const Planned project(fmt::format(R"(archs: [every, gfx906]
families: {{every: [cdna, rdna2], cdna: [gfx908, gfx90a], rdna2: [gfx1030, gfx1031]}}
fold: {{gfx10-3-generic: gfx103*}}
defaults: {{code_object_version: 6}}
{})",
                                    one_target));
  CHECK(project.jobs({}) == Strings{"gfx908 gfx908", "gfx90a gfx90a",
                                    "gfx10-3-generic gfx1030,gfx1031", "gfx906 gfx906"});
  CHECK(project.jobs({"--by", "family"}) ==
        Strings{"cdna gfx908,gfx90a", "rdna2 gfx1030,gfx1031", "gfx906 gfx906"});
}

TEST_CASE("shards are balanced by compiles, and one job builds the fixed architectures") {
  const Planned project(R"(archs: [gfx900, gfx906, gfx908, gfx90a]
targets:
  k: {kind: code_object, sources: a.c}
  heavy: {kind: code_object, sources: [b.c, c.c], per_source: true, only_archs: gfx908}
  fixed: {kind: code_object, sources: [b.c, c.c], archs: gfx1030}
)");
  CHECK(project.jobs({"--shards", "2"}, ".name, .arch, .compiles, .goals") ==
        Strings{"shard-1 gfx908,gfx906 4 kgen-parts",
                "shard-2 gfx900,gfx90a 4 kgen-parts kgen-fixed-parts"});
  CHECK(project.jobs({"--shards", "9"}, ".compiles") == Strings{"3", "3", "1", "1"});

  const Planned only_fixed("targets:\n  k: {kind: code_object, sources: a.c, archs: gfx906}\n");
  CHECK(only_fixed.jobs({}, ".arch, .goals") == Strings{"gfx906 kgen-parts kgen-fixed-parts"});
}

TEST_CASE("a matrix whose jobs could not be built is refused") {
  const Planned project(R"(archs: [gfx906, gfx90a]
targets:
  library: {kind: bitcode, sources: a.c}
  fixed: {kind: code_object, sources: b.c, deps: library, archs: gfx90a}
)");
  const ProcessResult result = project.try_matrix({});
  CHECK(result.status == 1);
  CHECK_HAS(result.output, "the job 'gfx906' cannot be built");
  CHECK_HAS(Planned("targets:\n  t: {kind: embed, sources: a.c}\n").try_matrix({}).output,
            "no device code");
}

TEST_CASE("actionlint accepts the GitHub workflow") {
  const Workspace space;
  space.copy_example("ci");
  const std::string actionlint = conda_tool("actionlint", "actionlint");
  CHECK(space.must({actionlint, "github.yml"}).empty());
  space.write("broken.yml", replace_all(space.read("github.yml"), "needs: plan", "needs: []"));
  CHECK(!space.run({actionlint, "broken.yml"}).ok());
}

TEST_CASE("the scripts of the GitLab pipeline build and join every variant") {
  const Planned project(R"(archs: [gfx906, gfx90a]
variants: {fast: {}, paged: {features: xnack+}}
targets:
  k: {kind: bundle, sources: a.c}
)");
  project.run_gitlab_pipeline();
  CHECK(project.bundle_ids("out/k.hipfb") == Strings{"gfx906:xnack+", "gfx90a:xnack+"});
}

TEST_CASE("a long list of architectures stays out of a GitLab job's name") {
  Strings archs;
  for (const char* chip : {"gfx906", "gfx908", "gfx90a"}) {
    for (const char* features : {"+:xnack+", "+:xnack-", "-:xnack+", "-:xnack-"}) {
      archs.push_back(fmt::format("{}:sramecc{}", chip, features));
    }
  }
  const Planned project(fmt::format("archs: [{}]\ntargets:\n  k: {{kind: bundle, sources: a.c}}\n",
                                    join(archs, ", ")));
  project.run_gitlab_pipeline("--shards 1");
  CHECK(project.bundle_ids("out/k.hipfb") == archs);

  const Planned wordy(
      fmt::format("archs: gfx90a\nvariants: {{{}: {{}}}}\n{}", std::string(120, 'v'), one_target));
  CHECK_HAS(wordy.try_matrix({"--format", "gitlab"}).output, "too long for GitLab");
}

TEST_CASE("parts join after losing their modes and dates, as in a GitHub artifact") {
  const Planned project("archs: gfx90a\ntargets:\n  k: {kind: bundle, sources: a.c}\n");
  project.generate({"-B", "job"});
  project.build({"-C", "job", "kgen-parts"});
  project.must({"sh", "-ec", "mkdir jobs; cp -r --no-preserve=all job jobs; rm -r job"});
  project.generate({"--join", "jobs/job"});
  CHECK(starting_with(project.build(), "C ").empty());
  CHECK(project.bundle_ids("out/k.hipfb") == Strings{"gfx90a"});
}

}  // namespace kgen::test
