// Source lists, list options, and mistakes in the keys of libraries.
#include "tests/unit/sample_project.h"

namespace kgen::test {
namespace {

std::string library_with(const std::string& keys) {
  return with_targets({"k: {kind: shared_library, sources: a.c, " + keys + "}"});
}

std::string with_option(const std::string& option, const std::string& keys) {
  return "options: {o: " + option + "}\n" + with_keys({keys});
}

}  // namespace

TEST_CASE("all globs with settings apply to a file, in order, and each filter narrows") {
  const std::string manifest = manifest_of(
      with_targets({"k:", "  kind: code_object",
                    "  sources:", "    - {path: '*.c', defines: FIRST, optimize: 1}",
                    "    - {path: 'a*.c', defines: SECOND, optimize: 2, only_archs: gfx9*}",
                    "    - {path: '[a].c', only_archs: [gfx90a, gfx1030]}"}));
  CHECK_HAS(manifest, "-DFIRST -DSECOND");
  for (const std::string& line : split(manifest, "\n")) {
    if (contains(line, "-DSECOND")) CHECK_HAS(line, " -O2 ");
  }
  CHECK_HAS(manifest, "gfx90a a.c");
  CHECK_HAS(manifest, "gfx1030 b.c");
  CHECK_LACKS(manifest, "gfx1030 a.c");
}

TEST_CASE("skip_sources leaves out files, folders and globs, also under a condition") {
  const std::string manifest = manifest_of(
      with_targets({"k:", "  kind: code_object", "  sources: '**/*.c'", "  skip_sources: sub",
                    "  when: [{if: {arch: gfx90a}, skip_sources: 'b.*'}]"}));
  CHECK_LACKS(manifest, "sub/a.c");
  CHECK_LACKS(manifest, "gfx90a b.c");
  CHECK_HAS(manifest, "gfx1030 b.c");
  check_refused(with_keys({"skip_sources: »c.c"}), "no file matches 'c.c'", "relative");
  check_refused(with_keys({"skip_sources: »a.c"}), "leaves 'k' no source", "fewer");
}

TEST_CASE("an item with a list option is repeated for each of its items") {
  const std::string yaml = with_option("[A, B]", "defines: [USE_$(o)=1]");
  CHECK_HAS(manifest_of(yaml), "-DUSE_A=1 -DUSE_B=1");
  CHECK_HAS(run_sample(yaml, sample_toolchain(), {.options = {"o=C;D"}}).manifest,
            "-DUSE_C=1 -DUSE_D=1");
  CHECK_LACKS(run_sample(yaml, sample_toolchain(), {.options = {"o="}}).manifest, "-DUSE_");
  CHECK_HAS(manifest_of(with_option("[A, B]", "when: [{if: {o: B}, defines: HAS_B}]")), "-DHAS_B");
  check_refused(with_option("[A, B]", "output: »$(o)"), "is a list", "an item of a list");
}

TEST_CASE("a value that an option fills in is checked as one that is written") {
  check_refused(with_option("-Wall -Wextra", "flags: [»$(o)]"), "reads as several", "a list");
  check_refused(with_option("-fgpu-rdc", "flags: [»$(o)]"), "cannot stand in 'flags'", "rdc");
  check_refused(with_option("'7'", "optimize: »$(o)"), "'7'", "3");
  check_refused(with_option("[]", "only_archs: »$(o)"), "none or all", "list an architecture");
  CHECK_LACKS(manifest_of(with_option("gfx90a;gfx942", "only_archs: $(o)")), "gfx1030 a.c");
}

TEST_CASE("mistakes in the keys of a shared library are located") {
  check_refused(library_with("version: »v1"), "'version' cannot be 'v1'", "1.2.0");
  check_refused(library_with("rpath: »../lib"), "wherever the program is started", "$ORIGIN");
  check_refused(library_with("rpath: »/a:/b"), "colon", "one folder an item");
  check_refused(library_with("libs: »-lz"), "is a flag", "write 'z'");
  check_refused(library_with("libs: »libz"), "cannot find the library 'libz'", "write 'z'");
  check_refused(library_with("libs: »sub/libz.a"), "cannot find the library", "relative");
  check_refused(library_with("libs: »k"), "cannot find the library 'k'", "'deps'");
  check_refused(library_with("device_link: »false"), "no effect", "static_library");
  CHECK_HAS(run_sample(library_with("libs: absent, optional: true")).messages, "skipping 'k'");
}

TEST_CASE("what a standard rdc object cannot hold is refused") {
  const std::string start = "k: {kind: static_library, rdc: true, device_link: false, ";
  check_refused(with_targets({"k: {kind: static_library, sources: a.hip, device_link: »false}"}),
                "without 'rdc'", "rdc: true");
  check_refused(with_targets({start + "sources: [a.hip, »a.cl]}"}), "holds only HIP", "move it");
  check_refused(with_targets({start + "sources: a.hip, pipeline: »lto}"}), "no effect", "move it");
  check_refused(with_targets({"base: {kind: static_library, rdc: true, sources: b.hip}",
                              start + "sources: a.hip, deps: »base}"}),
                "already linked", "'device_link: false' there too");
}

TEST_CASE("assembly in a host kind says what it is for") {
  const std::string start = "k: {kind: static_library, sources: [a.hip, »a.s]";
  check_refused(with_targets({start + "}"}), "for the host or for the GPU", "host_asm");
  check_refused(with_targets({start + ", language: asm}"}), "must be linked", "rdc: true");
  check_refused(with_keys({"language: »host_asm"}), "has no host code", "'asm'");
}

TEST_CASE("mistakes in files and configure targets are located") {
  check_refused(with_targets({"k: {kind: configure, sources: »a.c}"}), "cannot name", "'.in'");
  check_refused(with_targets({"k: {kind: files, sources: »a.c, base_dir: sub, install: src}"}),
                "not under 'base_dir'", "of its own");
  check_refused(with_targets({"j: {kind: files, sources: a.c, install: src}",
                              "k: {kind: files, sources: »sub/a.c, base_dir: sub, install: src}"}),
                "two files would be installed as 'src/a.c'", "skip_sources");
  check_refused(with_targets({"j: {kind: command, run: /bin/sh, outputs: o}",
                              "k: {kind: files, sources: »$(build_dir)/o, install: src}"}),
                "the build makes 'o'", "set 'install'");
}

}  // namespace kgen::test
