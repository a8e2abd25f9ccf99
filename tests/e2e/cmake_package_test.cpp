// find_package(kgen) and kgen_add_project, from an installed kgen.
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

class Consumer : public Workspace {
 public:
  Consumer() { must({"cmake", "--install", binary_dir(), "--prefix", path(".prefix")}); }

  ProcessResult try_configure(const std::string& generator, const Strings& arguments = {}) const {
    Strings command{"cmake", "-G",        generator,
                    "-S.",   "-Bout dir", "-DCMAKE_PREFIX_PATH=" + path(".prefix")};
    append(command, arguments);
    return run(command, {"ROCM_PATH"});
  }

  void configure(const std::string& generator, const Strings& arguments = {}) const {
    const ProcessResult result = try_configure(generator, arguments);
    REQUIRE_MESSAGE(result.ok(), result.output);
  }

  std::string compile(const std::string& target = "all") const {
    return must({"cmake", "--build", "out dir", "--target", target});
  }

  void write_lists(const std::string& languages, const std::string& body) const {
    write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(app " + languages +
                                ")\nfind_package(kgen REQUIRED)\n" + body);
  }
};

const Strings generators{"Ninja", "Unix Makefiles"};

}  // namespace

TEST_CASE("the example links its kernels, and relinks only when their bytes change") {
  for (const std::string& generator : generators) {
    CAPTURE(generator);
    const Consumer app;
    app.copy_example("cmake_host");
    app.configure(generator);
    app.compile("pick_kernel");
    CHECK_HAS(app.must({"out dir/pick_kernel", "gfx90a:xnack-"}), "gfx90a/scale.hsaco");
    CHECK_LACKS(app.compile(), "Linking");

    app.write("scale.c", app.read("scale.c") + "// A comment.\n");
    const std::string after_comment = app.compile();
    CHECK_HAS(after_comment, "gfx90a scale.c");
    CHECK_LACKS(after_comment, "Linking");

    app.write("scale.c", c_kernel("edited"));
    CHECK_LACKS(app.compile(), "pick_kernel.c");
    CHECK_HAS(app.must({"strings", "out dir/pick_kernel"}), "edited.kd");

    app.write("kgen.yaml", app.read("kgen.yaml") + "  added: {kind: bundle, deps: [scale]}\n");
    CHECK_LACKS(app.compile(), "Linking");
    CHECK(app.bundle_ids("out dir/gpu.kgen/added.hipfb") == Strings{"gfx1030", "gfx90a"});

    app.configure(generator, {"-DGPU_TARGETS=gfx906;gfx908"});
    app.compile();
    CHECK_HAS(app.run({"out dir/pick_kernel"}).output, ":\ngfx906\ngfx908\n");
    app.configure(generator, {"-DCMAKE_HIP_ARCHITECTURES=gfx900"});
    app.compile("clean");
    app.compile();
    CHECK(app.run({"out dir/pick_kernel"}).output.ends_with(":\ngfx900\n"));
  }
}

TEST_CASE("another folder links a static library, a host object and tables, in a C++ project") {
  for (const std::string& generator : generators) {
    CAPTURE(generator);
    const Consumer app;
    app.write("gpu/kgen.yaml", R"(archs: gfx90a
options: {base: 0}
variants: {tuned: {defines: EXTRA=20}}
defaults: {defines: BASE=$(base)}
targets:
  numbers: {kind: static_library, sources: numbers.c}
  launch: {kind: host_object, sources: launch.hip}
  table: {kind: embed, sources: data.txt}
  inlined: {kind: embed, sources: data.txt, header_only: true, output: include/inlined.h}
)");
    app.write("gpu/numbers.c", "int number(void) { return BASE + EXTRA; }\n");
    app.write("gpu/launch.hip", "#include <hip/hip_runtime_api.h>\n" + hip_kernel("launched"));
    app.write("gpu/data.txt", "abc");
    app.write_lists("CXX",
                    "kgen_add_project(gpu SOURCE gpu VARIANT tuned OPTIONS base=100\n"
                    "  ARCHS gfx906 EXCLUDE_FROM_ALL LLVM_PATH " +
                        stock().llvm_root + ")\nadd_subdirectory(host)\n");
    app.write("host/CMakeLists.txt",
              "add_executable(app main.cpp)\n"
              "target_link_libraries(app gpu::numbers gpu::launch gpu::table gpu::inlined)\n");
    app.write("host/main.cpp", R"(#include "inlined.h"
#include "table.h"
extern "C" int number();
int main() { return number() + table_files[0].size + inlined_files[0].size; }
)");
    app.configure(generator, {"-DGPU_TARGETS=gfx900"});
    app.compile();
    CHECK(app.run({"out dir/host/app"}).status == 126);
    CHECK(app.bundle_ids("out dir/host/app") == Strings{"gfx906"});
    CHECK_LACKS(app.compile(), "Linking");

    app.write("gpu/numbers.c", "int number(void) { return 1; }\n");
    app.compile();
    CHECK(app.run({"out dir/host/app"}).status == 7);
    app.write("gpu/data.txt", "abcd");
    app.compile();
    CHECK(app.run({"out dir/host/app"}).status == 9);
    const std::string before = app.read("out dir/host/app");
    app.write("gpu/launch.hip", replace_all(app.read("gpu/launch.hip"), "= 1", "= 2"));
    app.compile();
    CHECK(app.read("out dir/host/app") != before);
  }
}

TEST_CASE("a project follows the build type, passes its public settings on, and cleans") {
  const Consumer app;
  app.write("kgen.yaml", R"(archs: gfx90a
targets:
  base: {kind: static_library, sources: base.c, public: {include_dirs: include}}
  numbers: {kind: static_library, sources: numbers.c, deps: base, public: {defines: 'TEXT="a b"'}}
)");
  app.write("base.c", "int base;\n");
  app.write("include/number.h", "int number(void);\n");
  app.write("numbers.c", R"(int number(void) {
  int found = 0;
#ifdef NDEBUG
  found += 10;
#endif
#ifdef __OPTIMIZE__
  found += 100;
#endif
  return found;
}
)");
  app.write("main.c", "#include <number.h>\nint main(void) { return number() + sizeof TEXT; }\n");
  app.write_lists("C",
                  "kgen_add_project(gpu ${EXTRA})\nadd_executable(app main.c)\n"
                  "target_link_libraries(app gpu::numbers)\n");
  const auto build = [&](const std::string& type) {
    app.must({"cmake", "--build", "out dir", "--config", type});
    return app.run({"out dir/" + type + "/app"}).status;
  };
  const auto has_debug_information = [&] {
    return contains(app.read("out dir/gpu.kgen/libnumbers.a"), ".debug_info");
  };
  app.configure("Ninja Multi-Config");
  CHECK(build("Debug") == 4);
  CHECK(has_debug_information());
  CHECK(build("Release") == 114);
  CHECK(!has_debug_information());
  app.configure("Ninja Multi-Config", {"-DEXTRA=IGNORE_BUILD_TYPE"});
  CHECK(build("Debug") == 104);

  app.compile("clean");
  CHECK(app.must({"find", "out dir/gpu.kgen", "-name", "*.[ao]"}).empty());
  app.remove("out dir");
  app.configure("Unix Makefiles", {"-DCMAKE_BUILD_TYPE=MinSizeRel"});
  app.compile();
  CHECK(app.run({"out dir/app"}).status == 114);
}

TEST_CASE("a project runs no more jobs at once than CMake's build may") {
  for (const std::string& generator : generators) {
    CAPTURE(generator);
    const Consumer app;
    app.write("kgen.yaml", R"(targets:
  job$(n):
    kind: command
    matrix: {n: [1, 2, 3, 4, 5, 6, 7, 8, 9]}
    run: [touch, $(build_dir)/$(n).txt]
    outputs: [$(n).txt]
)");
    app.write_lists("NONE", "kgen_add_project(gpu)\n");
    app.configure(generator);
    for (const int jobs : {2, 7}) {
      app.compile("clean");
      CHECK(most_steps_at_once(app, {"cmake", "--build", "out dir", "-j", std::to_string(jobs)}) ==
            jobs);
    }
  }
}

TEST_CASE("a mistake in the description or the call stops CMake with its message") {
  const Consumer app;
  app.write("k.c", c_kernel("k"));
  app.write("kgen.yaml", "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.c}\n");
  const auto failure = [&](const std::string& arguments) {
    app.write_lists("NONE", "kgen_add_project(gpu " + arguments + ")\n");
    const ProcessResult result = app.try_configure("Ninja");
    CHECK(!result.ok());
    return result.output;
  };
  CHECK_HAS(failure("OPTIONS speed=1"), "declares no such option");
  CHECK_HAS(failure("ARCH gfx90a"), "unknown arguments: ARCH;gfx90a");
  CHECK_HAS(failure("ROCM_PATH /no/such/sdk"), "/no/such/sdk");

  app.write_lists("NONE", "kgen_add_project(gpu OUTPUTS absent.c)\n");
  app.configure("Ninja");
  CHECK_HAS(app.run({"ninja", "-C", "out dir"}).output, "unknown target 'absent.c'");
}

}  // namespace kgen::test
