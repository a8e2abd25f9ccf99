// kgen adopt and kgen-ninja on builds that CMake has generated.
#include "tests/e2e/adopted_project.h"
#include "tests/e2e/compiler_cache.h"

namespace kgen::test {
namespace {

class CMakeProject : public AdoptedProject {
 public:
  void write_lists(const std::string& language, const std::string& body) const {
    write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.22)\nproject(app " + language + ")\n" + body);
  }

  void configure(const Strings& arguments) const {
    Strings command{"cmake", "-S.", "-Bout", "-GNinja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"};
    if (!starting_with(arguments, "-G").empty()) std::erase(command, "-GNinja");
    append(command, arguments);
    must(command);
  }

  // Debian 12's CMake looks for HIP's package in a place where Debian does not put it.
  Strings hip_language(const std::string& flags) const {
    write("rocm/lib/cmake/hip-lang/hip-lang-config.cmake",
          "set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET amdhip64)\n");
    return {"-DCMAKE_HIP_COMPILER=" + compiler(), "-DCMAKE_HIP_COMPILER_ROCM_ROOT=" + path("rocm"),
            "-DCMAKE_HIP_COMPILER_FORCED=ON", "-DCMAKE_HIP_ARCHITECTURES=gfx90a",
            "-DCMAKE_HIP_FLAGS=--rocm-path=/usr " + flags};
  }

  std::string compile(const Strings& arguments = {}) const {
    Strings command{"cmake", "--build", "out"};
    append(command, arguments);
    return must(command);
  }
};

constexpr const char* library_lists = R"(
set_property(GLOBAL PROPERTY JOB_POOLS heavy=1)
add_custom_command(OUTPUT size.h DEPENDS size.in
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/size.in size.h)
add_custom_command(OUTPUT made.hip DEPENDS made.in
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/made.in made.hip)
add_library(parts STATIC left/part.hip right/part.hip made.hip size.h)
target_include_directories(parts PRIVATE ${CMAKE_BINARY_DIR} include)
target_compile_definitions(parts PRIVATE "TEXT=\"it's $a, b\"")
set_property(TARGET parts PROPERTY JOB_POOL_COMPILE heavy)
add_executable(app main.hip)
target_link_libraries(app parts amdhip64)
enable_testing()
add_test(NAME exits COMMAND app)
set_tests_properties(exits PROPERTIES WILL_FAIL ON)
)";

void write_library(const CMakeProject& project) {
  project.write_lists("HIP", library_lists);
  project.write("size.in", "#define SIZE 10\n");
  project.write("include/device.h", "#define SIDE 100\n");
  project.write_source("left/part.hip", "left", "SIZE", "#include \"size.h\"\n");
  project.write_source("right/part.hip", "right", "SIDE", R"(#ifdef __HIP_DEVICE_COMPILE__
#include "device.h"
#else
#define SIDE (sizeof TEXT - 1)
#endif
)");
  project.write_source("made.in", "made", "1");
  project.write("main.hip",
                "int left(), right(), made();\nint main() { return left() + right() + made(); }\n");
}

constexpr const char* right_object = "out/CMakeFiles/parts.dir/right/part.hip.o";

}  // namespace

TEST_CASE("kgen-ninja is all that CMake needs, and the build follows every edit in one run") {
  const CMakeProject project;
  write_library(project);
  Strings options = project.hip_language(project.bare_hip);
  append(options, {"-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_MAKE_PROGRAM=" + project.kgen_ninja()});
  project.configure(options);
  const std::string theirs = project.read("out/build.ninja");
  const std::string commands = project.read("out/compile_commands.json");

  const std::string first = project.compile();
  CHECK_HAS(first, "adopted 4 of the 4 HIP compiles");
  CHECK_LACKS(first, "Building HIP object");
  CHECK(project.status_of_app() == 10 + 10 + 1);
  CHECK(project.read("out/build.ninja") == theirs);
  CHECK(project.read("out/compile_commands.json") == commands);
  CHECK_HAS(project.must({"ctest", "--test-dir", "out"}), "100% tests passed");
  CHECK_HAS(project.compile(), "no work to do");

  const std::string yaml = project.read("out/kgen/kgen.yaml");
  CHECK_HAS(yaml, "\n  parts:\n");
  CHECK_HAS(yaml, "\n  optimize: 3\n  defines: [NDEBUG]\n");
  CHECK_HAS(yaml, "- $(root)/left/part.hip\n");
  CHECK_HAS(yaml, "pool: heavy");

  const std::string before = project.device_code(right_object);
  project.write("include/device.h", "#define SIDE 200\n");
  project.compile();
  CHECK(project.device_code(right_object) != before);

  project.write("size.in", "#define SIZE 20\n");
  project.write_source("made.in", "made", "2");
  project.compile();
  CHECK(project.status_of_app() == 20 + 10 + 2);

  project.rename("left/part.hip", "renamed.hip");
  project.write_lists("HIP",
                      replace_all(replace_all(library_lists, "left/part", "renamed"), "it's ", ""));
  CHECK_HAS(project.compile(), "adopted 4 of the 4 HIP compiles");
  CHECK(project.status_of_app() == 20 + 5 + 2);
  CHECK_HAS(project.compile(), "no work to do");

  project.compile({"--target", "clean"});
  CHECK(project.must({"find", "out", "-name", "*.o", "-not", "-path", "*CompilerId*"}).empty());
  project.compile();
  CHECK(project.status_of_app() == 20 + 5 + 2);
}

TEST_CASE("an adopted build has the plain build's code, and either Ninja can follow the other") {
  const CMakeProject project;
  write_library(project);
  // With no build type there is no -O.
  project.configure(project.hip_language(project.bare_hip));
  project.build();
  const std::string plain = project.device_code(right_object);

  CHECK_HAS(project.adopt(), "adopted 4 of the 4 HIP compiles");
  CHECK(starting_with(project.build_adopted(), "Building HIP").empty());
  CHECK(project.device_code(right_object) == plain);
  const auto kgen = [&](Strings command) {
    command.insert(command.begin(), kgen_program());
    append(command, {"-B", "out/kgen"});
    return project.must(command);
  };
  CHECK_HAS(kgen({"verify"}), "4 files have the code of the plain clang command");
  CHECK_HAS(kgen({"report"}), "right_kernel");
  CHECK_HAS(kgen({"show", "asm", "right/part.hip"}), "right_kernel");
  project.write("include/device.h", "#define SIDE 200\n");
  CHECK_HAS(kgen({"why"}), "device.h");

  project.write_source("made.in", "made", "5");
  CHECK(starting_with(project.build(), "Building HIP").size() == 4);
  CHECK(project.status_of_app() == 10 + 10 + 5);
  project.write_source("made.in", "made", "1");
  project.build_adopted();
  CHECK(project.status_of_app() == 10 + 10 + 1);
  CHECK(project.build_adopted().empty());

  project.build_adopted({"clean"});
  CHECK(project.must({"find", "out", "-name", "*.o", "-not", "-path", "*CompilerId*"}).empty());
}

TEST_CASE("each configuration is adopted, with rdc, response files and a compiler cache") {
  const CMakeProject project;
  const CompilerCache cache(true);
  project.write_lists("CXX", R"(
add_compile_options(-xhip --offload-arch=gfx90a --offload-arch=gfx906 -nogpuinc -nogpulib)
add_library(packed OBJECT packed.cpp)
target_compile_options(packed PRIVATE --offload-compress)
add_executable(app main.cpp other.cpp)
target_compile_options(app PRIVATE -fgpu-rdc)
target_link_options(app PRIVATE -fgpu-rdc --hip-link -no-hip-rt -nogpulib
  --offload-arch=gfx90a --offload-arch=gfx906)
target_link_libraries(app amdhip64)
)");
  project.write_source("packed.cpp", "packed", "1");
  project.write("other.cpp", "__attribute__((device)) int far() { return 7; }\n");
  project.write("main.cpp", "#include \"launch.h\"\n__attribute__((device)) int far();\n" +
                                hip_kernel("near", "far()") +
                                "#ifdef NDEBUG\nint main() { return 1; }\n"
                                "#else\nint main() { return 2; }\n#endif\n");
  project.configure({"-GNinja Multi-Config", "-DCMAKE_CONFIGURATION_TYPES=Debug;Release",
                     "-DCMAKE_CXX_COMPILER=" + project.compiler(),
                     // The runtime of the stock HIP cannot read a compressed bundle.
                     "-DCMAKE_CXX_FLAGS=" + current().hip_flags.at(0),
                     "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", "-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON",
                     "-DCMAKE_MAKE_PROGRAM=" + project.kgen_ninja()});
  CHECK(project.must({"find", "out", "-name", "kgen*"}).empty());
  for (const std::string type : {"Debug", "Release"}) {
    CHECK_HAS(project.compile({"--config", type}), "adopted 3 of the 3 HIP compiles");
    CHECK(project.run({"out/" + type + "/app"}).status == (type == "Debug" ? 2 : 1));
    CHECK(project.bundle_ids("out/" + type + "/app") == Strings{"gfx906", "gfx90a"});
    CHECK(project.section("out/CMakeFiles/packed.dir/" + type + "/packed.cpp.o", ".hip_fatbin")
              .starts_with("CCOB"));
  }
  CHECK_HAS(project.compile({"--config", "Debug"}), "no work to do");

  project.compile({"--config", "Release", "--target", "clean"});
  cache.forget_counts();
  project.compile({"--config", "Release"});
  CHECK(cache.hits() > 0);
  CHECK(cache.misses() == 0);
}

TEST_CASE("an adopted compile keeps kgen's shortcuts") {
  const CMakeProject project;
  project.write_lists("HIP", "add_library(both OBJECT a.hip b.hip)\n");
  for (const std::string name : {"a", "b"}) {
    project.write(name + ".hip",
                  "#include <hip/hip_runtime.h>\n" + hip_kernel(name, "threadIdx.x"));
  }
  project.configure(project.hip_language("-O2 " + join(stock().device_library_flags, " ")));
  project.adopt();
  CHECK(!starting_with(project.build_adopted(), "PCH gfx90a").empty());
  CHECK(project.kernels(project.unbundle("out/CMakeFiles/both.dir/b.hip.o", "gfx90a")) ==
        Strings{"b"});

  project.adopt({"--plain", "--skip=a.hip", "--partitions=2"});
  CHECK_LACKS(project.read("out/kgen/build.ninja"), "precompile");
  CHECK_LACKS(project.read("out/kgen/kgen.yaml"), "a.hip");
  CHECK_HAS(project.read("out/kgen/build.ninja"), "--partitions=2");
}

}  // namespace kgen::test
