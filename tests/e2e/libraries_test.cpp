// Shared libraries, outside libraries and run paths, seen by running the programs that link them.
#include <fmt/format.h>

#include <filesystem>

#include "tests/e2e/build_contents.h"
#include "tests/e2e/device_sources.h"
#include "tests/e2e/linked_files.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

std::string link_text(const Folder& folder, const std::string& name) {
  return std::filesystem::read_symlink(folder.path(name));
}

int status_of_program(const Folder& folder, const std::string& name) {
  return folder.run({folder.path(name)}, {"LD_LIBRARY_PATH"}).status;
}

std::string c_main(const std::string& callee) {
  return fmt::format("int {0}(void);\nint main(void) {{ return {0}(); }}\n", callee);
}

// A chain of `app`, `outer` and `inner`. The program's exit status is 42.
void write_chain(const Folder& folder) {
  folder.write("inner.c", c_function("inner", "40"));
  folder.write("outer.c", "int inner(void);\n" + c_function("outer", "inner() + 2"));
  folder.write("main.c", c_main("outer"));
}

// As another build would make it. Its function `inner` returns `value`.
void make_outside_library(const Folder& folder, const std::string& file, int value,
                          const Strings& flags = {}) {
  folder.write("outside.c", c_function("inner", std::to_string(value)));
  make_folders(folder.path(parent_of(file)));
  remove_file(folder.path(file));
  Strings command{"gcc", "-fPIC", "outside.c"};
  append(command, file.ends_with(".a") ? Strings{"-c"} : Strings{"-shared", "-o", file});
  append(command, flags);
  folder.must(command);
  if (file.ends_with(".a")) folder.must({"ar", "rcs", file, "outside.o"});
}

}  // namespace

TEST_CASE("a versioned library runs from the build folder, and from a prefix that has moved") {
  const Workspace space;
  write_chain(space);
  const std::string yaml = R"(archs: gfx90a
options: {version: 1.2.3}
targets:
  inner: {kind: shared_library, sources: inner.c, soversion: 7, output: deep/libinner.so,
          install: lib/private}
  outer: {kind: shared_library, sources: outer.c, version: $(version), deps: inner, install: lib}
  app: {kind: executable, sources: main.c, deps: outer, install: bin}
)";
  space.write("kgen.yaml", yaml);
  space.generate({"--install-prefix", space.path("prefix")});
  space.build({"app"});
  CHECK(status_of_program(space, "out/bin/app") == 42);
  CHECK(dynamic_entries(space, "out/libouter.so.1.2.3", "SONAME") == Strings{"libouter.so.1"});
  CHECK(has(dynamic_entries(space, "out/libouter.so", "NEEDED"), "libinner.so.7"));
  CHECK(!has(dynamic_entries(space, "out/bin/app", "NEEDED"), "libinner.so.7"));

  space.build({"install"});
  CHECK(space.has_no_work());
  CHECK(link_text(space, "prefix/lib/libouter.so") == "libouter.so.1");
  CHECK(link_text(space, "prefix/lib/libouter.so.1") == "libouter.so.1.2.3");
  CHECK(run_path(space, "prefix/lib/libouter.so") == "$ORIGIN/private/deep");
  CHECK_LACKS(space.must({kgen_program(), "install", "-B", "out"}), "Installing");
  space.rename("prefix", "moved");
  space.rename("out", "away");
  CHECK(status_of_program(space, "moved/bin/app") == 42);
  space.rename("away", "out");

  space.write("inner.c", c_function("inner", "41"));
  space.make(yaml, {"-D", "version=2.0"});
  CHECK(status_of_program(space, "out/bin/app") == 43);
  CHECK(link_text(space, "out/libouter.so") == "libouter.so.2");
  CHECK(!own_status_of(space.path("out/libouter.so.1")));
  CHECK(!space.exists("out/libouter.so.1.2.3"));
  check_verifies(space);
}

TEST_CASE("a shared library registers its kernels, with or without rdc, under either driver") {
  const Workspace space(current());
  space.write("a.hip", launch_declarations + hip_kernel("a"));
  space.write("b.hip", launch_declarations + hip_kernel("b"));
  space.make(R"(archs: gfx90a
defaults: {flags: -nogpuinc, device_libs: false}
targets:
  a: {kind: static_library, sources: a.hip}
  plain: {kind: shared_library, sources: b.hip, deps: a}
  rdc_$(driver):
    kind: shared_library
    matrix: {driver: [offload, no-offload]}
    rdc: true
    sources: [a.hip, b.hip]
    flags: --$(driver)-new-driver
)",
             {make_sdk_with_runtime(space)});
  const auto registered = [&](const std::string& name) {
    return registered_by(space, {"-Wl,--no-as-needed", space.path("out/lib" + name + ".so"),
                                 "-Wl,-rpath," + space.path("out"), "-u__hipRegisterFatBinary"});
  };
  CHECK_HAS(registered("plain"), "2 bundles, 2 code objects, 2 kernels, 0 variables, 0 faults");
  for (const char* name : {"rdc_offload", "rdc_no-offload"}) {
    CHECK_HAS(registered(name), "1 bundles, 1 code objects, 2 kernels, 0 variables, 0 faults");
  }
}

TEST_CASE("Python imports a module that holds a kernel") {
  const Workspace space;
  space.write("k.hip", launch_declarations + hip_kernel("k"));
  space.write("module.c", R"(#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "kernels", "It has one."};
PyMODINIT_FUNC PyInit_kernels(void) { return PyModule_Create(&definition); }
)");
  space.make(R"(archs: gfx90a
targets:
  module:
    kind: shared_library
    output: kernels.so
    pkg_config: python3
    sources: [module.c, {path: k.hip, flags: -nogpuinc, device_libs: false}]
)");
  CHECK(space.must({"/usr/bin/python3", "-c", "import kernels; print(kernels.__doc__)"},
                   {"PYTHONPATH=out"}) == "It has one.\n");
  CHECK(space.bundle_ids("out/kernels.so") == Strings{"gfx90a"});
}

TEST_CASE("an outside library passes to dependents, and an upgrade of it relinks") {
  const Workspace space;
  write_chain(space);
  make_outside_library(space, "vendor/libinner.a", 10);
  space.make(R"(archs: gfx90a
options: {extra: [m, dl]}
targets:
  outer: {kind: static_library, sources: outer.c, libs: [inner, $(extra)], lib_dirs: vendor}
  app: {kind: executable, sources: main.c, deps: outer, host_link_flags: -fuse-ld=bfd}
)");
  CHECK(status_of_program(space, "out/bin/app") == 12);
  CHECK_HAS(space.must({"ninja", "-C", "out", "-t", "commands", "app"}), " -lm -ldl ");

  make_outside_library(space, "vendor/libinner.a", 20);
  CHECK(space.build() == Strings{"LINK app"});
  CHECK(status_of_program(space, "out/bin/app") == 22);

  // A shared one wins, and this one has no soname.
  make_outside_library(space, "vendor/libinner.so", 30);
  CHECK(space.build() == Strings{"LINK app"});
  CHECK(status_of_program(space, "out/bin/app") == 32);
  CHECK(run_path(space, "out/bin/app") == "$ORIGIN/../../vendor");
  CHECK(has(dynamic_entries(space, "out/bin/app", "NEEDED"), "libinner.so"));

  space.remove("vendor/libinner.so");
  space.remove("vendor/libinner.a");
  CHECK_HAS(space.try_build().output, "kgen.yaml:4:58: error: cannot find the library 'inner'");
}

TEST_CASE("a package gives its flags to dependents, from the path that generation saw") {
  const Workspace space;
  const Folder outside;
  write_chain(space);
  space.write("main.c",
              "#include <inner.h>\nint outer(void);\n"
              "int main(void) { return outer() + FROM_HEADER + FROM_PACKAGE; }\n");
  outside.write("include/inner.h", "#define FROM_HEADER 100\n");
  make_outside_library(outside, "lib/libinner.so", 10, {"-Wl,-soname,libinner.so"});
  const auto write_package = [&](const std::string& value) {
    outside.write("inner.pc",
                  "Name: inner\nDescription:\nVersion: 2.1\n"
                  "Libs: -L${pcfiledir}/lib -linner -pthread\n"
                  "Cflags: -I${pcfiledir}/include -DFROM_PACKAGE=" +
                      value + "\n");
  };
  write_package("1");
  const std::string yaml = R"(archs: gfx90a
targets:
  outer: {kind: static_library, sources: outer.c, pkg_config: [inner >= 2]}
  app: {kind: executable, sources: main.c, deps: outer}
)";
  CHECK_HAS(space.refusal(yaml), "kgen.yaml:3:64: error: pkg-config: ");
  Strings generate{kgen_program(), "-B", "out"};
  append(generate, space.toolchain.options);
  space.must(generate, {"PKG_CONFIG_PATH=" + outside.path()});
  space.build();
  CHECK(status_of_program(space, "out/bin/app") == 113);

  write_package("2");
  space.build();
  CHECK(status_of_program(space, "out/bin/app") == 114);
  CHECK(space.has_no_work());
}

TEST_CASE("rpath sets what an installed file keeps, and only a user of HIP gets the SDK's folder") {
  const Workspace space(current());
  write_chain(space);
  space.write("k.hip", launch_declarations + hip_kernel("k"));
  const std::string sdk = space.path("sdk/lib");
  space.make(R"(archs: gfx90a
defaults: {flags: -nogpuinc, device_libs: false}
targets:
  outer: {kind: shared_library, sources: [outer.c, inner.c], install: lib}
  gpu: {kind: shared_library, sources: k.hip, install: lib}
  bare: {kind: shared_library, sources: k.hip, rpath: [], install: lib}
  none: {kind: executable, sources: main.c, deps: outer, rpath: [], install: bin}
  own_$(ld):
    kind: executable
    matrix: {ld: [lld, bfd]}
    sources: main.c
    deps: outer
    rpath: [/opt/demo/lib, $ORIGIN/../lib]
    when: [{if: {ld: bfd}, host_link_flags: -fuse-ld=bfd}]
    install: bin
)",
             {make_sdk_with_runtime(space), "--install-prefix", space.path("prefix")});
  space.build({"install"});
  CHECK(run_path(space, "out/libouter.so") == "");
  CHECK_LACKS(space.read("out/libouter.so"), sdk);
  CHECK(run_path(space, "prefix/lib/libgpu.so") == sdk);
  CHECK(run_path(space, "out/libbare.so") == sdk);
  CHECK_LACKS(space.read("prefix/lib/libbare.so"), sdk);
  CHECK(status_of_program(space, "out/bin/none") == 42);
  CHECK(dynamic_entries(space, "prefix/bin/none", "PATH)") == Strings{});
  for (const std::string name : {"own_lld", "own_bfd"}) {
    CHECK(status_of_program(space, "out/bin/" + name) == 42);
    CHECK(run_path(space, "prefix/bin/" + name) == "/opt/demo/lib:$ORIGIN/../lib");
    CHECK(status_of_program(space, "prefix/bin/" + name) == 42);
  }
}

TEST_CASE("a command runs the chosen clang, and a library that it makes is linked") {
  const Workspace space;
  write_chain(space);
  space.make(R"(archs: gfx90a
targets:
  inner:
    kind: command
    run: [$(clang), -shared, -fPIC, -I$(rocm_path)/include, $(source_dir)/inner.c, -o, libinner.so]
    inputs: inner.c
    outputs: libinner.so
  app: {kind: executable, sources: [main.c, outer.c], libs: inner, lib_dirs: $(build_dir)}
)");
  CHECK(status_of_program(space, "out/bin/app") == 42);
  CHECK_HAS(space.section("out/libinner.so", ".comment"), "clang version 19");
}

TEST_CASE("a command runs again when a shared library of its program changes") {
  const Workspace space;
  write_chain(space);
  space.make(R"(archs: gfx90a
targets:
  inner: {kind: shared_library, sources: inner.c, version: 1}
  app: {kind: executable, sources: [main.c, outer.c], deps: inner}
  status: {kind: command, deps: app, run: [sh, -c, "bin/app; echo $? >status.txt"],
           outputs: status.txt}
)");
  CHECK(space.read("out/status.txt") == "42\n");
  space.write("inner.c", c_function("inner", "41"));
  space.build();
  CHECK(space.read("out/status.txt") == "43\n");
}

TEST_CASE("a host object of one source is written at its path, with no copy") {
  const Workspace space;
  space.write("k.hip", launch_declarations + hip_kernel("k"));
  write_chain(space);
  const Strings steps = space.make(R"(archs: gfx90a
defaults: {flags: -nogpuinc, device_libs: false}
targets:
  k: {kind: host_object, sources: k.hip}
  inner: {kind: host_object, sources: inner.c}
  app: {kind: executable, sources: [main.c, outer.c], deps: [k, inner]}
)");
  CHECK(starting_with(steps, "COPY") == Strings{});
  for (const std::string& file : split(space.must({"find", "out/.kgen", "-name", "*.o"}), "\n")) {
    CHECK(space.read(file) != space.read("out/k.o"));
    CHECK(space.read(file) != space.read("out/inner.o"));
  }
  CHECK(status_of_program(space, "out/bin/app") == 42);
  CHECK(space.bundle_ids("out/bin/app") == Strings{"gfx90a"});
  check_verifies(space);
}

TEST_CASE("assembly for the host is linked, and leaves each source its own bundle") {
  const Workspace space;
  space.write("a.hip", launch_declarations + hip_kernel("a"));
  space.write("b.hip", launch_declarations + hip_kernel("b"));
  space.write("data/table.bin", "*");
  space.write("data/table.S",
              ".section .rodata\n.globl NAME\nNAME: .incbin \"table.bin\"\n"
              ".section .note.GNU-stack,\"\",%progbits\n");
  space.write("main.c", "extern const char table[];\nint main(void) { return table[0]; }\n");
  const Strings steps = space.make(R"(archs: gfx90a
defaults: {flags: -nogpuinc, device_libs: false}
targets:
  app: {kind: executable, sources: [main.c, "*.hip", data/table.S], language: host_asm,
        defines: NAME=table}
)");
  CHECK(starting_with(steps, "ASM") == Strings{"ASM host data/table.S"});
  CHECK(starting_with(steps, "FATBIN").size() == 2);
  CHECK(status_of_program(space, "out/bin/app") == '*');
  space.write("data/table.bin", "+");
  CHECK(space.build() == Strings{"ASM host data/table.S", "LINK app"});
  CHECK(status_of_program(space, "out/bin/app") == '+');
}

}  // namespace kgen::test
