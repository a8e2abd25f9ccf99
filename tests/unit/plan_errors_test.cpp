// Projects that read well, but that the toolchain or their own dependencies cannot build.
#include "tests/unit/sample_project.h"

namespace kgen::test {
namespace {

Toolchain without(Tool tool) {
  Toolchain toolchain = sample_toolchain();
  toolchain.programs.at(static_cast<size_t>(tool)) = {
      .problem = Problem{"the tool is missing", "install it"}};
  return toolchain;
}

}  // namespace

TEST_CASE("a generic target under code object version 5 names both") {
  CHECK(
      run_sample(R"(archs: [gfx11-generic]
targets:
  k: {kind: code_object, sources: [a.c], code_object_version: 5}
)")
          .messages ==
      R"(kgen.yaml:3:63: error: 'code_object_version: 5' cannot build gfx11-generic: a generic target in 'archs' needs version 6
    k: {kind: code_object, sources: [a.c], code_object_version: 5}
                                                                ^
kgen.yaml:1:9: note: it is chosen here
  archs: [gfx11-generic]
          ^
hint: set 'code_object_version: 6', or build for the chips themselves
)");
}

TEST_CASE("the entries of one chip in a bundle must all set a feature, or none") {
  const std::string target = "\ntargets: {k: {kind: bundle, sources: [a.c]}}";
  check_refused("archs: [gfx900, »gfx900:xnack-]" + target, "gfx900 and gfx900:xnack- conflict",
                "xnack+ with xnack-");
  const std::string manifest = manifest_of("archs: [gfx900:xnack+, gfx900:xnack-]" + target);
  CHECK_HAS(manifest, "amdhsa--gfx900:xnack+,");
  CHECK_HAS(manifest, "amdhsa--gfx900:xnack-");
}

TEST_CASE("a missing part of the toolchain is reported where it is needed") {
  const std::string bundle = with_targets({"»k: {kind: bundle, sources: [a.c]}"});
  for (const Tool tool : {Tool::clang, Tool::lld, Tool::bundler}) {
    check_refused(bundle, "the tool is missing", "install it", without(tool));
  }
  CHECK(run_sample(with_keys({}), without(Tool::bundler)).messages.empty());

  Toolchain bare = sample_toolchain();
  bare.hip.problem = Problem{"no HIP headers", "install HIP"};
  bare.device_libraries.problem = Problem{"no device libraries", "install them"};
  check_refused(with_targets({"k: {kind: bundle, sources: [a.c, »a.hip]}"}), "no HIP", "HIP", bare);
  check_refused(with_targets({"k: {kind: bundle, sources: [»a.cl]}"}), "no device", "them", bare);
  check_refused("archs: [»gfx942]\ntargets: {k: {kind: bundle, sources: [a.cl]}}",
                "have none for gfx942", "--device-lib-path");
  check_refused(with_targets({"k: {kind: command, run: [»no such tool], outputs: [o]}"}),
                "cannot find a program", "'run' is a list");
}

TEST_CASE("an older toolchain refuses what it cannot do") {
  Toolchain old = sample_toolchain();
  old.llvm_version = {16, 0, 6};
  old.code_object_versions = {4, 5};
  old.device_libraries.code_object_versions = {4};
  check_refused(with_keys({"code_object_version: »6"}), "clang 16 cannot write", "newer", old);
  check_refused(with_keys({"device_libs: true", "code_object_version: »5"}),
                "lack code object version 5", "--device-lib-path", old);
  check_refused(with_targets({"k: {kind: bundle, sources: [a.c], compress: »true}"}),
                "cannot compress", "LLVM 18", old);
}

TEST_CASE("an optional target is skipped with a warning, and what needs it fails") {
  const std::string library = "lib: {kind: bitcode, sources: [a.c, b.c], optional: true}";
  const DryRun run = run_sample(with_targets({library, "k: {kind: bundle, sources: [a.c]}"}),
                                without(Tool::llvm_link));
  CHECK_HAS(run.messages, "kgen.yaml:3:3: warning: skipping 'lib': the tool is missing");
  CHECK_HAS(run.manifest, "k.hipfb");
  CHECK_HAS(run_sample(with_targets({library, "k: {kind: bundle, sources: [a.c], deps: [lib]}"}),
                       without(Tool::llvm_link))
                .messages,
            "kgen.yaml:4:44: error: 'lib' is skipped");
}

TEST_CASE("each target that cannot be planned is reported, but not its dependents") {
  const DryRun run = run_sample(with_targets({"a: {kind: bitcode, sources: [a.s]}",
                                              "b: {kind: bundle, sources: [a.c], deps: [a]}",
                                              "c: {kind: embed, sources: [a.c], symbol: 1x}"}));
  CHECK(run.errors == 2);
  CHECK_HAS(run.messages, "kgen.yaml:3:32: error: a.s: asm cannot become bitcode");
  CHECK_HAS(run.messages, "kgen.yaml:5:44: error: the symbol '1x' is not a C identifier");
}

TEST_CASE("code that cannot be linked") {
  const std::string library = "lib: {kind: bitcode, sources: [b.c], ";
  check_refused(with_targets({library + "only_archs: gfx90a}",
                              "k: {kind: bundle, sources: [a.c], deps: [»lib]}"}),
                "'lib' is not built for gfx1030", "same architectures");
  check_refused(with_targets({library + "code_object_version: 4}",
                              "»k: {kind: bundle, sources: [a.c], deps: [lib]}"}),
                "has code object version 4, but 'k' has 5", "'none'");
  check_refused(with_keys({"code_object_version: »none"}), "needs a code object version",
                "bitcode");
  check_refused(with_targets({library + "flags: [»-mllvm, -x]}"}), "would be lost", "links the");
  check_refused(
      with_targets(
          {"k: {kind: bundle, pipeline: lto, sources: [a.c, {path: b.c, flags: [»-mllvm, -x]}]}"}),
      "cannot apply to one", "'device_flags'");
}

TEST_CASE("dependencies that give a target nothing, or too much") {
  const std::string one = "one: {kind: bundle, sources: [a.c]}";
  const std::string two = "two: {kind: bundle, sources: [b.c]}";
  const std::string table = "table: {kind: embed, sources: [notes.txt]}";
  check_refused(with_targets({one, two, "»k: {kind: bundle, deps: [one, two]}"}),
                "two code objects for gfx90a", "one target");
  check_refused(with_targets({one, two, "k: {kind: code_object, deps: [one, »two]}"}),
                "two bundles hold code", "of its own");
  check_refused(with_targets({one, "k: {kind: code_object, sources: [b.c], deps: [»one]}"}),
                "already linked", "without sources");
  check_refused(
      with_targets({one, "k: {kind: code_object, sources: [b.c, »$(build_dir)/one.hipfb]}"}),
      "already linked", "'per_source: true'");
  check_refused(with_targets({one, "k: {kind: host_object, sources: [»$(build_dir)/one.hipfb]}"}),
                "cannot join a host object", "'embed'");
  check_refused(with_targets({table, "»k: {kind: code_object, deps: [table]}"}), "no device code",
                "add 'sources'");
  check_refused(with_targets({table, "»k: {kind: bitcode, deps: [table]}"}), "no bitcode",
                "add 'sources'");
  check_refused(with_targets({one, "k: {kind: static_library, deps: [»one]}"}),
                "takes nothing from", "'embed' it");
}

TEST_CASE("a path that Ninja cannot name is refused at its place") {
  check_refused(with_keys({R"(output: »"$(arch)/a\tb")"}), "Ninja cannot name", "rename");
  const std::string deep = join(Strings(60, "d"), "/");
  for (const std::string& key : {"output: " + deep + "/$(arch)", "include_dirs: [" + deep + "]"}) {
    CHECK(run_sample(with_keys({key})).bare_errors == 0);
  }
}

}  // namespace kgen::test
