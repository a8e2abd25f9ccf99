// Standard -fgpu-rdc objects, made by kgen for clang's link and by clang for kgen's.
#include <fmt/format.h>

#include "tests/e2e/build_contents.h"
#include "tests/e2e/linked_files.h"
#include "tests/e2e/shortcuts.h"

namespace kgen::test {
namespace {

struct DriverCase {
  const TestToolchain& toolchain;
  std::string flag;
};

std::vector<DriverCase> drivers() {
  return {{stock(), "--no-offload-new-driver"}, {current(), "--offload-new-driver"}};
}

// Two kernels over one device function and its variable.
void write_diamond(const Folder& folder) {
  const std::string start =
      launch_declarations + std::string("__attribute__((device)) int boost()");
  folder.write("base.hip", start +
                               ";\n__attribute__((device)) int gain = 3;\n"
                               "__attribute__((device)) int boost() { return ++gain; }\n"
                               "extern \"C\" void base() {}\n");
  for (const std::string name : {"left", "right"}) {
    folder.write(name + ".hip", start + ";\n" + hip_kernel(name, "boost()"));
  }
  folder.write("main.c",
               "extern char left, right, base;\nvoid* used[] = {&left, &right, &base};\n"
               "int main(void) {}\n");
}

std::string with_defaults(const DriverCase& driver, const std::string& targets) {
  return fmt::format(
      "archs: gfx90a\ndefaults: {{flags: [-nogpuinc, {}], device_libs: false}}\n"
      "targets:\n{}",
      driver.flag, targets);
}

std::string stand_in_runtime() { return binary_dir() + "/tests/libstand_in_runtime.a"; }

void run_clang(const Workspace& space, const DriverCase& driver, const Strings& arguments) {
  Strings all{space.toolchain.tool("clang++"),
              "-fgpu-rdc",
              "--offload-arch=gfx90a",
              "-nogpuinc",
              "-nogpulib",
              "-O2",
              "-fPIC",
              "-Qunused-arguments",
              driver.flag};
  append(all, arguments);
  // With freed memory spoilt, the linker wrapper of LLVM 22 takes no device code from any archive.
  space.must(all, {"MALLOC_PERTURB_"});
}

void make_vendor_archive(const Workspace& space, const DriverCase& driver,
                         const std::string& mode) {
  run_clang(space, driver, {"-c", "base.hip"});
  remove_file(space.path("libbase.a"));
  space.tool("llvm-ar", {mode, "libbase.a", "base.o"});
}

constexpr std::string_view one_of_each =
    "1 bundles, 1 code objects, 2 kernels, 1 variables, 0 faults";

}  // namespace

TEST_CASE("clang links two standard libraries over a third, with one copy of its variable") {
  for (const DriverCase& driver : drivers()) {
    CAPTURE(driver.flag);
    const Workspace space(driver.toolchain);
    write_diamond(space);
    space.make(with_defaults(driver, R"(
  base: {kind: static_library, rdc: true, device_link: false, sources: base.hip}
  left: {kind: static_library, rdc: true, device_link: false, sources: left.hip, deps: base}
  right: {kind: static_library, rdc: true, device_link: false, sources: right.hip, deps: base}
  sides: {kind: host_object, rdc: true, device_link: false, sources: [left.hip, right.hip]}
  linked: {kind: host_object, deps: [left, right]}
)"));
    CHECK(space.tool("llvm-ar", {"t", "out/libleft.a"}) == "left.o\n");
    space.must({"gcc", "-c", "main.c"});
    for (Strings files : {Strings{"out/libleft.a", "out/libright.a"}, Strings{"out/sides.o"}}) {
      files.insert(files.begin(), {"--hip-link", "-no-hip-rt", "-o", "app", "main.o"});
      append(files, {"out/libbase.a", "-Wl,--wrap=main", stand_in_runtime()});
      CAPTURE(files);
      run_clang(space, driver, files);
      CHECK_HAS(space.must({space.path("app")}), one_of_each);
    }
    CHECK_HAS(registered_by(space, {"out/linked.o"}), one_of_each);

    space.write("base.hip", replace_all(space.read("base.hip"), "++gain", "gain + 0x777"));
    CHECK(starting_with(space.build(), "AR") == Strings{"AR base"});
  }
}

TEST_CASE("kgen links clang's archive, from sources or libs, and once however many name it") {
  for (const DriverCase& driver : drivers()) {
    CAPTURE(driver.flag);
    const Workspace space(driver.toolchain);
    write_diamond(space);
    make_vendor_archive(space, driver, "rcs");
    const bool is_stock = &driver.toolchain == &stock();
    space.make(with_defaults(driver, fmt::format(R"(
  left: {{kind: static_library, rdc: true, sources: [left.hip, libbase.a]}}
  right: {{kind: static_library, rdc: true, device_link: false, sources: right.hip,
          libs: base, lib_dirs: .}}
  app: {{kind: executable, sources: main.c, deps: [left, right],
        host_link_flags: ['-Wl,--wrap=main', '{}']}}
)",
                                                 stand_in_runtime())),
               is_stock ? Strings() : Strings{make_sdk_with_runtime(space)});
    CHECK_HAS(space.must({space.path("out/bin/app")}), one_of_each);
    CHECK_HAS(registered_by(space, {"-uleft", "-ubase", "out/libleft.a"}),
              "1 kernels, 1 variables, 0 faults");

    // The members of a thin archive are the user's files.
    space.write("base.hip", replace_all(space.read("base.hip"), "++gain", "gain + 0x777"));
    make_vendor_archive(space, driver, "rcsT");
    const std::string member = space.read("base.o");
    space.build();
    CHECK(space.read("base.o") == member);
    CHECK_HAS(space.tool("llvm-objdump", {"-d", space.unbundle("out/bin/app", "gfx90a")}), "0x777");
    CHECK(space.has_no_work());
  }
}

TEST_CASE("an archive that cannot be linked is refused where it is named") {
  const Workspace space(current());
  const DriverCase driver = drivers().back();
  write_diamond(space);
  make_vendor_archive(space, driver, "rcs");
  const std::string target = "  left: {kind: host_object, sources: [left.hip, libbase.a]}\n";
  CHECK_HAS(space.refusal(with_defaults(driver, target), {"--arch=gfx1030"}),
            "kgen.yaml:4:49: error: 'libbase.a' has no device code for gfx1030");
  CHECK_HAS(space.refusal(with_defaults(drivers().front(), target)),
            "kgen.yaml:4:49: error: 'libbase.a' is compiled with the new offload driver");
}

TEST_CASE("an archive that a command makes gives its device code under rdc, and fails without") {
  const Workspace space;
  const DriverCase driver = drivers().front();
  write_diamond(space);
  make_vendor_archive(space, driver, "rcs");
  space.write("main.c", "int main(void) {}\n");
  const auto project = [&](const std::string& keys) {
    return with_defaults(driver, fmt::format(R"(
  made: {{kind: command, run: [cp, $(source_dir)/libbase.a, .], outputs: libbase.a}}
  app: {{kind: executable, deps: made, {}}}
)",
                                             keys));
  };
  space.make(project("rdc: true, sources: [main.c, left.hip]"));
  CHECK(space.kernels(space.unbundle("out/bin/app", "gfx90a")) == Strings{"left"});
  space.write("kgen.yaml", project("sources: main.c"));
  CHECK_HAS(space.try_build().output, "'libbase.a' holds device code that is not linked yet");
}

}  // namespace kgen::test
