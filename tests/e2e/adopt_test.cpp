// kgen adopt on Meson's builds and on hand-written ones.
#include <fmt/format.h>

#include "generator/ninja/reader.h"
#include "tests/e2e/adopted_project.h"

namespace kgen::test {
namespace {

// Its edges name `cc`, and set `flags`.
std::string rules() {
  return fmt::format(
      "rule cc\n  command = $before {} -x hip {} --offload-arch=gfx90a $flags -c $in -o $out "
      "$then\n",
      AdoptedProject::compiler(), AdoptedProject::bare_hip);
}

}  // namespace

TEST_CASE("a Meson build is adopted, and stays so when Meson configures it again") {
  const AdoptedProject project;
  const auto describe = [&](const std::string& define) {
    project.write("meson.build", fmt::format(R"(project('app', 'cpp')
size = custom_target(input: 'size.in', output: 'size.h', command: ['cp', '@INPUT@', '@OUTPUT@'])
gpu = static_library('gpu', 'gpu.cpp', size,
  cpp_args: ['-xhip', '--offload-arch=gfx90a', '-nogpuinc', '-nogpulib', '{}'])
executable('app', 'main.cpp', link_with: gpu, link_args: '-lamdhip64')
)",
                                             define));
  };
  describe("-DMORE=1");
  project.write("size.in", "#define SIZE 10\n");
  project.write_source("gpu.cpp", "gpu", "SIZE + MORE", "#include \"size.h\"\n");
  project.write("main.cpp", "int gpu();\nint main() { return gpu(); }\n");
  const Strings environment{"CXX=" + project.compiler(), "NINJA=" + project.kgen_ninja()};
  project.must({"meson", "setup", "out", "--buildtype=release"}, environment);
  const auto compile = [&] {
    return project.must({project.kgen_ninja(), "-C", "out"}, environment);
  };

  CHECK_HAS(compile(), "adopted 1 of the 1 HIP compiles");
  CHECK(project.status_of_app() == 11);
  CHECK_HAS(project.read("out/kgen/kgen.yaml"), "\n  gpu:\n");
  project.write("size.in", "#define SIZE 20\n");
  compile();
  CHECK(project.status_of_app() == 21);
  describe("-DMORE=2");
  compile();
  CHECK(project.status_of_app() == 22);
  CHECK_HAS(project.read("out/compile_commands.json"), "-DMORE=2");
  CHECK_LACKS(project.read("out/compile_commands.json"), "kgen action");
  CHECK_HAS(compile(), "no work to do");
}

TEST_CASE("a build in the style of PyTorch's extensions keeps hipcc's own flags") {
  const AdoptedProject project;
  // As hipcc does, it adds flags, and prints its command when asked.
  project.write_program("bin/hipcc", fmt::format(R"(#!/bin/sh
set -- {} -O3 -DFROM_HIPCC=40 -x hip "$@"
[ -z "$HIPCC_VERBOSE" ] || echo "hipcc-cmd: $*"
exec "$@"
)",
                                                 project.compiler()));
  project.write_source("op.hip", "main", "FROM_HIPCC + OWN");
  project.write("out/build.ninja",
                fmt::format(R"(ninja_required_version = 1.3
nvcc = {0}/bin/hipcc
cuda_cflags = -DOWN=2 -fPIC -std=c++17 --offload-arch=gfx90a -fno-gpu-rdc {1}
cuda_post_cflags =
rule cuda_compile
  command = $nvcc  $cuda_cflags -c $in -o $out $cuda_post_cflags
rule link
  command = {2} $in -lamdhip64 -o $out
build {0}/out/op.cuda.o: cuda_compile {0}/op.hip
build app: link {0}/out/op.cuda.o
default app
)",
                            project.path(), project.bare_hip, project.compiler()));
  CHECK_HAS(project.adopt(), "adopted 1 of the 1 HIP compiles");
  CHECK_HAS(project.read("out/kgen/kgen.yaml"), "optimize: 3");
  project.build_adopted();
  CHECK(project.status_of_app() == 42);
  project.write_source("op.hip", "main", "FROM_HIPCC - OWN");
  project.build_adopted();
  CHECK(project.status_of_app() == 38);
  CHECK(project.build_adopted().empty());

  project.write_program("bin/hipcc", replace_all(project.read("bin/hipcc"), "=40", "=50"));
  project.build_adopted();
  CHECK(project.status_of_app() == 48);
}

TEST_CASE("a compile that kgen cannot reproduce keeps its command, with the reason") {
  const AdoptedProject project;
  project.write_source("k.hip", "k", "1");
  project.write("out/inner.ninja", "build inner.o: cc ../k.hip\n  flags = -O1");
  project.write("out/build.ninja", rules() + R"(subninja inner.ninja
build shell.o: cc ../k.hip
  then = && touch shell.done
build wrapped.o: cc ../k.hip
  before = env
build side.o: cc ../k.hip
  flags = -g -gsplit-dwarf
build device.o: cc ../k.hip
  flags = --cuda-device-only
build recorded.o: cc ../k.hip
  flags = -frecord-command-line
build ../outside.o: cc ../k.hip
)");
  const std::string report = project.adopt();
  CHECK_HAS(report, "adopted 1 of the 7 HIP compiles");
  CHECK_HAS(report, "needs a shell:\n  shell.o");
  CHECK_HAS(report, "runs through 'env':\n  wrapped.o");
  CHECK_HAS(report, "more files beside its object:\n  side.o");
  CHECK_HAS(report, "'--cuda-device-only':\n  device.o");
  CHECK_HAS(report, "\n  recorded.o");
  CHECK_HAS(report, "outside the build folder:\n  ../outside.o");
  project.build_adopted();
  for (const char* file : {"inner.o", "shell.done", "wrapped.o", "side.dwo", "device.o",
                           "recorded.o", "../outside.o"}) {
    CHECK(project.exists(std::string("out/") + file));
  }
}

TEST_CASE("a missing source stops only the goals that need it") {
  const AdoptedProject project;
  project.write_source("a.hip", "a", "1");
  project.write_source("b.hip", "b", "1");
  project.write("out/build.ninja", rules() + "build a.o: cc ../a.hip\nbuild b.o: cc ../b.hip\n");
  project.adopt();
  project.remove("b.hip");
  project.build_adopted({"a.o"});
  CHECK(project.bundle_ids("out/a.o") == Strings{"gfx90a"});
  CHECK_HAS(project.try_build({"-f", "kgen.ninja", "b.o"}).output, "'../b.hip', needed by 'b.o'");
}

TEST_CASE("one pool limits kgen's steps and the other build's together") {
  const AdoptedProject project;
  project.write_source("k.hip", "k", "1");
  project.write("out/build.ninja", rules() + R"(pool one
  depth = 1
rule touch
  command = touch $out
build k.o: cc ../k.hip
  pool = one
build other: touch
  pool = one
)");
  project.adopt();
  CHECK(most_steps_at_once(project, {"ninja", "-C", "out", "-f", "kgen.ninja", "-j8"}) == 1);
  CHECK(project.exists("out/other"));
}

TEST_CASE("adopt refuses what it cannot take, and overwrites nothing") {
  const AdoptedProject project;
  const auto refusal = [&] {
    const ProcessResult result = project.run({kgen_program(), "adopt", "out"});
    CHECK(result.status == 1);
    return result.output;
  };
  CHECK_HAS(refusal(), "there is no folder 'out'");
  project.write("out/kgen/kgen.yaml", "mine");
  CHECK_HAS(refusal(), "has no build.ninja");
  project.write("out/build.ninja", "\nbuild k.o: cc k.hip\n");
  CHECK_HAS(refusal(), "build.ninja:2: there is no rule 'cc'");
  project.write("out/build.ninja", "flags = -DTEXT=$(name)\n");
  CHECK_HAS(refusal(), "build.ninja:1: a '$' escapes nothing");
  project.write_source("k.hip", "k", "1");
  project.write("out/build.ninja", rules() + "build k.o: cc ../k.hip\n");
  CHECK_HAS(refusal(), "needs the name 'kgen'");
  CHECK_HAS(project.must({project.kgen_ninja(), "-C", "out"}), "building without kgen");
  CHECK(project.exists("out/k.o"));
  CHECK(project.read("out/kgen/kgen.yaml") == "mine");
}

TEST_CASE("kgen-ninja may be called ninja, and leaves a build without HIP alone") {
  const AdoptedProject project;
  project.write("out/other.ninja", "rule touch\n  command = touch $out\nbuild made: touch\n");
  project.write("bin/README", "");
  project.must({"ln", "-s", project.kgen_ninja(), "bin/ninja"});
  const Strings path{"PATH=" + project.path("bin") + ":" + environment_variable("PATH")};
  project.must({"bin/ninja", "-vCout", "-f", "other.ninja"}, path);
  CHECK(project.must({"ls", "out"}) == "made\nother.ninja\n");

  project.write_source("k.hip", "k", "1");
  project.write("out/other.ninja", rules() + "build k.o: cc ../k.hip\n");
  CHECK_HAS(project.must({"bin/ninja", "-vfother.ninja", "-C", "out"}, path), "action compile");
  project.remove("out/kgen-other");
  CHECK_HAS(project.must({"bin/ninja", "-fother.ninja", "-C", "out"}, path), "adopted 1 of");
  CHECK_HAS(project.run({"bin/ninja"}, {"PATH=" + project.path("bin")}).output,
            "cannot find Ninja");
}

TEST_CASE("a manifest's commands are read as Ninja reads them") {
  const Folder folder;
  folder.write("rules.ninja",
               "shared = from$ include\nrule run\n  command = x $a ${b.c} $\n"
               "    $shared $in > $out $$HOME $depfile\n  depfile = $a.d\n");
  folder.write("inner.ninja", "shared = inner\nbuild ./d//inner: run d/../one\n");
  folder.write("build.ninja",
               "# A comment $\nb.c = 1\r\nb.c = ${b.c}2\ninclude rules.ninja\n"
               "build one | also: run it's$ odd$:name | hidden || first\n"
               "  # Another.\n  a = edge $shared\nsubninja inner.ninja\n"
               "build $name: run d/inner\n  name = named\nshared = late\n");
  const ninja::Manifest manifest(folder.path(), "build.ninja");
  std::string commands;
  for (const ninja::Edge& edge : manifest.edges) commands += edge.value("command") + "\n";
  CHECK(commands == folder.must({"ninja", "-t", "commands", "named"}));
}

}  // namespace kgen::test
