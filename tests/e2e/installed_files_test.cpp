// Configured and listed files, and the example library as its consumers find it.
#include <filesystem>

#include "rules/base/files.h"
#include "tests/e2e/linked_files.h"

namespace kgen::test {
namespace {

Strings installed(const Folder& folder) {
  Strings lines =
      split(folder.must({"find", "prefix", "!", "-type", "d", "-printf", "%P %l\\n"}), "\n");
  for (std::string& line : lines) line = std::string(trim(line));
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

TEST_CASE("a template is filled as CMake fills it") {
  const Workspace space;
  space.write("t.h.in",
              "#cmakedefine ON\n#cmakedefine OFF\n  #  cmakedefine TEXT \"@TEXT@\"\n"
              "#cmakedefine EMPTY @EMPTY@\n#cmakedefine01 ON\n# cmakedefine01 OFF\n"
              "#cmakedefine LOST 1\n@TEXT@@ON@ me@example.org @ 1@ ${TEXT}\n");
  space.write("fill.cmake", R"(set(ON true)
set(OFF false)
set(TEXT "a $b")
set(LOST x-NOTFOUND)
configure_file(t.h.in expected.h @ONLY)
)");
  space.must({"cmake", "-P", "fill.cmake"});
  space.make(R"(options: {ON: true, OFF: false}
targets:
  t: {kind: configure, sources: t.h.in, values: {TEXT: a $$b, EMPTY: "", LOST: x-NOTFOUND}}
)");
  CHECK(space.read("out/t.h") == space.read("expected.h"));

  space.write("t.h.in", "\n@TEST@\n");
  const std::string message = space.try_build().output;
  CHECK_HAS(message, "kgen.yaml:3:33: error: t.h.in:2 asks for 'TEST', which has no value");
  CHECK_HAS(message, "did you mean 'TEXT'?");
}

TEST_CASE("a dependent includes a configured header, and is rebuilt only when it changes") {
  const Workspace space;
  space.write("demo/version.h.in", "#define VERSION @version@\n");
  space.write_program("run.sh.in", "#!/bin/sh\necho @words@\n");
  space.write("main.c", "#include <demo/version.h>\nint main(void) { return VERSION; }\n");
  const std::string yaml = R"(archs: gfx90a
options: {version: 3, words: [a, b]}
targets:
  filled: {kind: configure, sources: [demo/version.h.in, run.sh.in]}
  app: {kind: executable, sources: main.c, deps: filled}
)";
  space.make(yaml);
  CHECK(space.run({space.path("out/bin/app")}).status == 3);
  CHECK(space.must({space.path("out/run.sh")}) == "a b\n");
  CHECK(space.make(yaml, {"-D", "words=c;d"}) == Strings{"CONFIGURE run.sh"});
  space.write("demo/version.h.in", "#define VERSION 1@version@\n");
  space.build();
  CHECK(space.run({space.path("out/bin/app")}).status == 13);
}

TEST_CASE("listed files are installed with their folders, links and modes, as they come and go") {
  const Workspace space;
  for (const char* name : {"api/demo/a.h", "api/demo/detail/b.h", "api/demo/test/c.h", "LICENSE"}) {
    space.write(name, name);
  }
  space.write_program("tools/run", "#!/bin/sh\necho ran\n");
  std::filesystem::create_symlink("demo/a.h", space.path("api/old.h"));
  std::filesystem::create_symlink("demo", space.path("api/other"));
  space.make(R"(targets:
  api: {kind: files, sources: api, base_dir: api, skip_sources: api/demo/test, install: include}
  rest: {kind: files, sources: [LICENSE, tools/*], install: {dir: share/demo, component: extras}}
  links:
    kind: command
    run: [sh, -c, "echo text >made && ln -s made near && ln -s ../LICENSE far"]
    outputs: [made, near, far]
    install: share
)",
             {"--install-prefix", space.path("prefix")});
  space.must({kgen_program(), "install", "-B", "out", "--component", "extras"});
  CHECK(installed(space) == Strings{"share/demo/LICENSE", "share/demo/tools/run"});
  CHECK(space.must({space.path("prefix/share/demo/tools/run")}) == "ran\n");

  space.write("api/demo/new.h", "");
  space.remove("api/demo/detail/b.h");
  space.build({"install"});
  CHECK(installed(space) == Strings{"include/demo/a.h", "include/demo/new.h",
                                    "include/old.h demo/a.h", "include/other demo",
                                    "share/demo/LICENSE", "share/demo/tools/run", "share/far",
                                    "share/made", "share/near made"});
}

TEST_CASE("the example library is installed, and a CMake project finds it through pkg-config") {
  const Workspace space;
  space.copy_example("histogram");
  space.generate({"-D", "bins=64", "--install-prefix", space.path("prefix")});
  space.build({"install"});
  const std::string greeting = "histogram 1.2.0, 64 bins\n";
  CHECK(space.must({space.path("out/bin/histogram_info")}) == greeting);
  CHECK(installed(space) == Strings{"bin/histogram_info", "include/histogram/config.h",
                                    "include/histogram/histogram.h",
                                    "lib/libhistogram.so libhistogram.so.1",
                                    "lib/libhistogram.so.1 libhistogram.so.1.2.0",
                                    "lib/libhistogram.so.1.2.0", "lib/pkgconfig/histogram.pc"});
  CHECK(space.kernels(space.unbundle("prefix/lib/libhistogram.so", "gfx90a")) ==
        Strings{"count_bytes"});

  std::filesystem::remove_all(space.path("out"));
  space.must(
      {"cmake", "-GNinja", "-Sconsumer", "-Bused", "-DCMAKE_PREFIX_PATH=" + space.path("prefix")});
  space.must({"cmake", "--build", "used"});
  CHECK(space.must({space.path("used/info")}) == greeting);
  CHECK(space.must({space.path("prefix/bin/histogram_info")}) == greeting);
}

TEST_CASE("a CMake project links a shared library through kgen_add_project") {
  const Workspace space;
  space.must({"cmake", "--install", binary_dir(), "--prefix", space.path(".prefix")});
  space.write("gpu/answer.c", "int answer(void) { return 42; }\n");
  space.write("gpu/include/answer.h", "int answer(void);\n");
  space.write("gpu/kgen.yaml", R"(archs: gfx90a
targets:
  api: {kind: files, sources: include, public: {include_dirs: include}, install: include}
  answer: {kind: shared_library, version: 1.0, sources: answer.c, deps: api}
)");
  space.write("main.c", "int answer(void);\nint main(void) { return answer(); }\n");
  space.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(app C)
find_package(kgen REQUIRED)
kgen_add_project(gpu SOURCE gpu)
add_executable(app main.c)
target_link_libraries(app PRIVATE gpu::answer)
)");
  space.must({"cmake", "-GNinja", "-Bused", "-DCMAKE_PREFIX_PATH=" + space.path(".prefix")},
             {"ROCM_PATH"});
  space.must({"cmake", "--build", "used"});
  CHECK(space.run({space.path("used/app")}).status == 42);
  CHECK(has(dynamic_entries(space, "used/app", "NEEDED"), "libanswer.so.1"));
}

}  // namespace kgen::test
