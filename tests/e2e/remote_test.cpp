// --remote, with the real recc and a buildbox-casd that runs the actions itself.
#include <fmt/format.h>

#include "rules/base/paths.h"
#include "tests/e2e/servers.h"

namespace kgen::test {
namespace {

class ExecutionService : public SocketServer {
 public:
  ExecutionService() {
    write("runs", "");
    write_runner("");
    launch();
  }

  void launch() {
    start({farm_tool("buildbox-casd"), "--bind=unix:" + socket(), "--reserved=1M",
           "--buildbox-run=" + path("runner"), path("store")});
  }

  // The runner counts the actions that it is given, and then does `first`.
  void write_runner(const std::string& first) const {
    write_program(
        "runner",
        fmt::format(
            "#!/bin/sh\ncase \"$*\" in *--action=*) echo run >>'{}'; {} esac\nexec '{}' \"$@\"\n",
            path("runs"), first, farm_tool("buildbox-run-hosttools")));
  }

  size_t runs() const { return split(read("runs"), "\n").size(); }

 private:
  ScopedVariable path_{
      "PATH", std::string(parent_of(farm_tool("recc"))) + ":" + environment_variable("PATH")};
  ScopedVariable server_{"RECC_SERVER", "unix:" + socket()};
  ScopedVariable store_{"RECC_CAS_SERVER", "unix:" + socket()};
  ScopedVariable cache_{"RECC_ACTION_CACHE_SERVER", "unix:" + socket()};
};

constexpr std::string_view project_file = R"(archs: [gfx90a]
defaults: {include_dirs: [include]}
targets:
  hip: {kind: code_object, sources: k.hip}
  merged: {kind: code_object, sources: k.c, pipeline: merged}
  lto: {kind: code_object, sources: k.c, pipeline: lto}
)";

constexpr std::string_view small_project =
    "archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.c, pipeline: merged}\n";

void check_equals_local(const Workspace& space) {
  space.generate({"-B", "local"});
  space.build({"-C", "local"});
  CHECK(space.output_hashes() == space.output_hashes("local"));
}

TEST_CASE("workers give the local bytes, and a second checkout hits the action cache") {
  const ExecutionService service;
  const Workspace first(current());
  const Workspace second(current());
  for (const Workspace* space : {&first, &second}) {
    space->write("include/value.h", "#define VALUE 1\n");
    space->write("k.hip", "#include <value.h>\n" + hip_kernel("k", "VALUE"));
    space->write("k.c", "#include <value.h>\n" + c_kernel("k", "VALUE"));
    space->write("kgen.yaml", project_file);
    space->generate({"--remote"});
    const ProcessResult result = space->try_build({"-j200"});
    REQUIRE_MESSAGE(result.ok(), result.output);
    CHECK_LACKS(result.output, "ran locally");
    CHECK(space->has_no_work());
    // Three compiles, opt, code generation and the LTO link.
    CHECK(service.runs() == 6);
  }
  CHECK(first.output_hashes() == second.output_hashes());

  second.write("include/value.h", "#define VALUE 2\n");
  second.build();
  CHECK(service.runs() == 12);
  check_equals_local(second);

  const std::string manifest = second.read("out/build.ninja");
  CHECK_HAS(manifest,
            fmt::format("pool kgen_local\n  depth = {}\n", std::thread::hardware_concurrency()));
  CHECK(starting_with(split(manifest, "\n"), "  pool = kgen_remote").size() == 6);
  CHECK(starting_with(split(manifest, "\n"), "  pool = kgen_local").size() == 4);
}

TEST_CASE(
    "a worker gets the files that an assembler directive names, and the key follows the tools") {
  const ExecutionService service;
  const Workspace space;
  space.write("blob.bin", "one.");
  space.write("k.s", ".rodata\n.incbin \"blob.bin\"\n");
  const std::string wrapper = fmt::format("#!/bin/sh\nexec {} \"$@\"\n", stock().tool("clang"));
  space.write_program("bin/clang", wrapper);
  space.write("kgen.yaml", "archs: [gfx90a]\ntargets:\n  k: {kind: code_object, sources: k.s}\n");
  space.generate({"--remote", "--tool", "clang=" + space.path("bin/clang")});
  CHECK_LACKS(space.try_build().output, "ran locally");
  space.write("blob.bin", "two.");
  space.build();
  CHECK_HAS(space.section("out/gfx90a/k.hsaco", ".rodata"), "two.");
  CHECK(service.runs() == 2);
  space.write_program("bin/clang", wrapper + "# a later release\n");
  space.build();
  CHECK(service.runs() == 3);
}

TEST_CASE("a server that stops midway gives a clear error and leaves a sound build folder") {
  ExecutionService service;
  const Workspace space;
  space.write("k.c", c_kernel("k"));
  space.write("kgen.yaml", small_project);
  space.generate({"--remote"});
  service.write_runner(fmt::format("[ $(wc -l <'{}') = 2 ] && kill -9 {} && exit 1;;",
                                   service.path("runs"), service.id()));
  const ProcessResult result = space.try_build();
  CHECK(!result.ok());
  CHECK_HAS(result.output, "remote execution failed");
  CHECK(!space.exists("out/gfx90a/k.hsaco"));

  service.stop();
  service.launch();
  CHECK(starting_with(space.build(), "C ").empty());
  CHECK(space.has_no_work());
  check_equals_local(space);
}

TEST_CASE("--remote reports a source's error, and refuses to guess a server") {
  const ExecutionService service;
  const Workspace space;
  space.write("k.c", c_kernel("k", "missing"));
  space.write("kgen.yaml", small_project);
  space.generate({"--remote"});
  const std::string output = space.try_build().output;
  CHECK_HAS(output, "undeclared identifier 'missing'");
  CHECK_LACKS(output, "remote execution failed");
  CHECK_HAS(space.refusal(small_project, {"--remote", "--launcher", "ccache"}),
            "exclude each other");

  const ScopedVariable unset("RECC_SERVER", "");
  CHECK_HAS(space.try_build().output, "RECC_SERVER names none");
  CHECK_HAS(space.refusal(small_project, {"--remote"}), "RECC_SERVER names none");
}

}  // namespace
}  // namespace kgen::test
