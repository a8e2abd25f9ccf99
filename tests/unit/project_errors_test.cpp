// Mistakes in a project's keys and values.
#include "generator/yaml/limits.h"
#include "tests/unit/sample_project.h"

namespace kgen::test {
namespace {

// `top` stands above one sound target.
std::string with_top(const std::string& top) { return top + "\n" + with_keys({}); }

std::string with_archs(const std::string& lines) {
  return lines + "\ntargets: {k: {kind: code_object, sources: [a.c]}}\n";
}

}  // namespace

TEST_CASE("one run reports a key, a value, a chip and a source") {
  CHECK(run_sample(R"(archs: [gfx90a, gfx1013x]
targets:
  k:
    kind: code_object
    sources: [a.hp]
    defnes: [A]
    optimize: 4
)")
            .messages.starts_with(R"(kgen.yaml:6:5: error: unknown key 'defnes' in a target
      defnes: [A]
      ^
hint: did you mean 'defines'?
kgen.yaml:7:15: error: 'optimize' cannot be '4'
      optimize: 4
                ^
hint: choose from 0, 1, 2, 3, s, z
kgen.yaml:1:17: error: unknown chip or family 'gfx1013x' for clang 19
)"));
  CHECK(run_sample(R"(archs: [gfx90a]
targets:
  one: {kind: bundle, sources: [c.hip], output: k}
  two: {kind: bundle, sources: [a.c], output: k}
)")
            .messages == R"(kgen.yaml:4:47: error: two steps would write 'k'
    two: {kind: bundle, sources: [a.c], output: k}
                                                ^
kgen.yaml:3:49: note: the other is here
    one: {kind: bundle, sources: [c.hip], output: k}
                                                  ^
hint: give one of them another 'output'
kgen.yaml:3:33: error: the file 'c.hip' does not exist
    one: {kind: bundle, sources: [c.hip], output: k}
                                  ^
hint: did you mean 'a.hip'?
)");
}

TEST_CASE("what follows from an error is not reported") {
  const std::string user = "user: {kind: bundle, sources: [a.c], deps: [lib]}";
  check_refused(with_targets({"lib: {kind: »bitcod, sources: [b.c]}", user}), "'kind' cannot be",
                "'bitcode'");
  check_refused(with_targets({"»lib: {sources: [b.c]}", user}), "has no 'kind'", "code_object, ");
  check_refused(with_targets({"lib: {»type: bitcode, sources: [b.c]}", user}), "unknown key", "");
  check_refused(with_targets({"k_$(T): {kind: bundle, »matrx: {T: [a]}, sources: [b.c]}"}),
                "unknown key", "'matrix'");
  check_refused(with_targets({"k: {kind: bundle, sources: [{»file: a.c}]}"}), "unknown key", "");
  check_refused(with_keys({"when: [{»iff: {arch: gfx90a}, debug: true}]"}), "unknown key", "'if'");
  check_refused(with_keys({"install: {»dri: lib}"}), "unknown key 'dri'", "'dir'");
  check_refused("»option: {n: 1}\n" + with_keys({"defines: [N=$(n)]"}), "unknown key", "'options'");
  check_refused(with_archs("»arch: [gfx90a]"), "unknown key", "'archs'");
  check_refused(with_targets({"k_$(T): {kind: bundle, matrix: {T: [a, b]}, sources: [»c.c]}"}),
                "does not exist", "");
}

TEST_CASE("an error that a matrix repeats ends the run before long") {
  Diagnostics diagnostics;
  const auto repeat = [&] { diagnostics.error({}, "again", "fix it"); };
  for (size_t count = 1; count < limits::faults; ++count) repeat();
  CHECK(diagnostics.all().size() == 1);
  CHECK_THROWS_AS(repeat(), Reported);
}

TEST_CASE("a damaged target hides no mistake in another") {
  const DryRun run = run_sample(with_targets(
      {"one: {kind: bundel, sources: [a.c]}", "two: {kind: bundle, sources: [gone.c]}"}));
  CHECK(run.errors == 2);
  CHECK_HAS(run.messages, "'gone.c' does not exist");
}

TEST_CASE("the shape of the file") {
  check_refused("archs: »[gfx90a\ntargets: {}\nx: 1\n", "'[' is not closed", "closing ']'");
  check_refused("»- archs\n", "must be a map of keys", "'targets:'");
  check_refused("»archs: [gfx90a]\n", "has no targets", "add 'targets:'");
  check_refused("targets:\n  »- k\n", "'targets' needs a map", "without a leading dash");
  check_refused(with_top("format: »2"), "reads format 1", "upgrade");
  check_refused(with_top("»flags: [-g]"), "cannot stand at the top", "or in 'defaults'");
  check_refused(with_top("defaults: {when: [{if: {arch: gfx90a}, deps: [»k]}]}"), "not a setting",
                "in a target");
  check_refused(with_top("imports: [»gone.yaml]"), "gone.yaml", "relative to the file");
  check_refused(with_top("imports: [».]"), "imports itself", "remove this import");
}

TEST_CASE("each imported file reports its own mistakes") {
  const Folder folder;
  folder.write("one.yaml", "targets: [\n");
  folder.write("sub/kgen.yaml", "archs: [gfx90a]\n");
  const DryRun run = dry_run(folder.path(), "imports: [one.yaml, sub]\n", sample_toolchain());
  CHECK(run.errors == 2);
  CHECK_HAS(run.messages, "one.yaml:1:10: error: this '[' is not closed");
  CHECK_HAS(run.messages, "sub/kgen.yaml:1:1: error: 'archs' cannot stand at the top of an import");
}

TEST_CASE("values of the wrong form") {
  check_refused(with_keys({"debug: »maybe"}), "'debug' cannot be 'maybe'", "true or false");
  check_refused(with_keys({"section: »[.text, .data]"}), "needs text here, not a list",
                "one value");
  check_refused(with_keys({"»section:"}), "not nothing", "fill it in");
  check_refused(with_keys({"std: »''"}), "empty value", "fill it in");
  check_refused(with_keys({"std: »23"}), "unknown language standard", "c23");
  check_refused(with_keys({"std: »c++20"}), "not for the language", "cNN for C");
  check_refused(with_keys({"defines: [»-DA]"}), "takes no '-D'", "write 'A'");
  check_refused(with_keys({"defines: [»1A]"}), "name of a macro", "NAME=VALUE");
  check_refused(with_keys({R"(defines: [»"A=1\n2"])"}), "line break", "one line");
  check_refused(with_keys({"limits: {vgprs: »64K}"}), "cannot be '64K'", "whole number");
  check_refused(with_keys({"limits: {»vgpr: 64}"}), "unknown key 'vgpr'", "'vgprs'");
  check_refused(with_keys({"flags: [»--offload-arch=gfx900]"}), "cannot stand in", "'archs'");
  check_refused(with_keys({"flags: [»-mllvm]"}), "lacks its value", "next item");
  check_refused(with_keys({"pool: »heavy"}), "no pool 'heavy'", "declare it");
  check_refused(with_top("pools: {heavy: »0}"), "cannot be '0'", "1 or more");
  check_refused(with_top("pools: {»console: 1}"), "cannot be named", "Ninja's own");
}

TEST_CASE("architectures") {
  check_refused(with_archs("archs: [»gfx90x]"), "unknown chip or family 'gfx90x'", "did you mean");
  check_refused(with_archs("archs: [»gfx1201]"), "for clang 19", "--llvm-path");
  check_refused(with_archs("archs: [»native]"), "unknown chip", "--arch native");
  check_refused(with_archs("archs: [»gfx1030:xnack+]"), "no feature 'xnack'", "'gfx1030' alone");
  check_refused(with_archs("archs: [»gfx90a:xnack]"), "neither on nor off", "'xnack+'");
  check_refused("targets: {»k: {kind: bundle, sources: [a.c]}}", "no architecture", "--arch");
  check_refused(with_archs("archs: [a]\nfamilies: {a: [b], b: [»a]}"), "cycle", "directly");
  check_refused(with_archs("archs: [gfx90a]\nfold: {gfx9-generic: [»gfx90a]}"), "does not run on",
                "out of this fold");
  check_refused(with_top("fold: {»gfx900: [gfx906]}"), "not a generic target", "gfx11-generic");
  check_refused(
      "fold: {gfx9-generic: [gfx90*]}\narchs: [gfx900, gfx906]\n"
      "targets: {k: {kind: bundle, sources: [a.c], only_archs: [»gfx900]}}",
      "only some of the chips", "gfx9-generic itself");
  check_refused(with_keys({"skip_archs: [»gfx1003]"}), "unknown chip", "pattern");
  check_refused(with_keys({"skip_archs: [»gfx90a:xnak+]"}), "not a target feature", "'xnack+'");
}

TEST_CASE("options, conditions and matrices") {
  check_refused(with_top("options: {»n: {}}"), "has no default", "'default: VALUE'");
  check_refused(with_top("options: {»n: {default: c, choices: [a, b]}}"), "cannot be 'c'", "a, b");
  check_refused("options: {fast: no}\n" + with_keys({"when: [{if: {fast: »2}, debug: on}]"}),
                "cannot be '2'", "it is a switch");
  check_refused(with_keys({"when: [{if: {»arhc: gfx90a}}]"}), "unknown condition", "'arch'");
  check_refused(with_keys({"when: [»{debug: true}]"}), "no condition", "add 'if");
  check_refused(with_keys({"when: [{if: {variant: »debug}}]"}), "is never 'debug'", "none is");
  check_refused(with_keys({"when: [{if: {llvm_version: »new}}]"}), "not a version test", "\"<7\"");
  check_refused(with_keys({"matrix: {»T: []}"}), "has no values", "at least one");
  check_refused("options: {T: a}\n" + with_keys({"matrix: {»T: [a]}"}), "name of an option",
                "rename");
  check_refused(with_keys({"matrix: {T: [a], exclude: [{T: »b}]}"}), "is never 'b'",
                "values are a");
  check_refused(with_keys({"matrix: {T: [a], exclude: [»{arch: gfx90a}]}"}), "an exclusion cannot",
                "'skip_archs'");
  check_refused(with_targets({"»k: {kind: bundle, sources: [a.c], matrix: {T: [a, b]}}"}),
                "declared twice", "each axis in the name");
}

TEST_CASE("an option or a variant that the project lacks is named") {
  const std::string yaml = with_top("options: {fast: false}\nvariants: {debug: {debug: true}}");
  CHECK(
      run_sample(yaml, sample_toolchain(), {.options = {"fsat=1"}, .variant = "debgu"}).messages ==
      R"(kgen: error: -D fsat: the project declares no such option
hint: did you mean 'fast'?
kgen: error: --variant debgu: the project has no such variant
hint: did you mean 'debug'?
)");
}

TEST_CASE("variables and names") {
  check_refused(with_keys({"defines: [»A=$(chpi)]"}), "unknown variable $(chpi)", "'chip'");
  check_refused(with_keys({"defines: [»A=$(chip]"}), "never closed", "$$");
  check_refused(with_keys({"output: »$(stem).co"}), "has no value here", "'per_source'");
  const std::string body = ": {kind: bundle, sources: [a.c]}";
  check_refused(with_targets({"»k_$(arch)" + body}), "cannot name an architecture", "'output'");
  check_refused(with_targets({"»all" + body}), "cannot be named 'all'", "taken");
  check_refused(with_targets({"»gfx90a" + body}), "name of an architecture", "rename");
  check_refused(with_targets({R"(»"a\tb")" + body}), "cannot be a name", "tab");
  check_refused(with_top("variants: {»'': {debug: true}}"), "cannot be a name", "1 to 250");
}

TEST_CASE("sources and dependencies") {
  const auto bundle = [](const std::string& keys) {
    return with_targets({"k: {kind: bundle, " + keys + "}"});
  };
  check_refused(with_targets({"»k: {kind: bundle}"}), "no 'sources' or 'deps'", "needs");
  check_refused(with_targets({"»k: {kind: command, run: [x]}"}), "no 'outputs'", "needs");
  check_refused(bundle("sources: [»b.hipp], language: hip"), "does not exist", "'b.hip'");
  check_refused(bundle("sources: [»sub], language: c"), "not a file", "glob");
  check_refused(bundle("sources: [»sub/*.hip]"), "no file matches", "relative");
  check_refused(bundle("sources: [»$(build_dir)/*.c]"), "yet to make", "'deps'");
  check_refused(bundle("sources: [»notes.txt]"), "cannot tell the language", "'language'");
  check_refused(bundle("sources: [»{debug: true}]"), "no 'path'", "'path: FILE'");
  check_refused(bundle("sources: [a.c], inputs: [»gone]"), "does not exist", "");
  check_refused(bundle("deps: [»kk]"), "there is no target 'kk'", "targets are k");
  check_refused(with_targets({"a: {kind: bitcode, deps: [b]}", "b: {kind: bitcode, deps: [»a]}"}),
                "cycle: a -> b -> a", "remove one");
}

TEST_CASE("outputs") {
  check_refused(with_keys({"output: »k.co"}), "two steps would write 'k.co'", "$(arch)");
  check_refused(with_targets({"k: {kind: bundle, per_source: true, sources: [a.c, »sub/a.c]}"}),
                "two steps would write 'a.hipfb'", "$(dir)");
  const auto bundle = [](const std::string& name, const std::string& keys) {
    return name + ": {kind: bundle, sources: [a.c], " + keys + "}";
  };
  const auto refused = [&](const std::string& keys, const char* message, const char* hint) {
    check_refused(with_targets({bundle("k", keys)}), message, hint);
  };
  refused("output: »../k", "not a file in the build folder", "'install'");
  refused("output: »build.ninja", "kgen itself uses", "another");
  refused("output: »all", "name of a Ninja alias", "extension");
  refused("output: »$(arch).co", "holds them all", "'per_arch: true'");
  refused("install: »/usr/lib", "not under the install prefix", "--install-prefix");
  refused("install: »{component: a}", "has no 'dir'", "'dir: FOLDER'");
  check_refused(with_targets({bundle("a", "output: x"), bundle("b", "output: »x/y")}),
                "both a file and a folder", "'output'");
  check_refused(
      with_targets({bundle("a", "output: x/y, install: ."), bundle("b", "output: »y, install: x")}),
      "two steps would install 'x/y'", "'output'");
}

TEST_CASE("a setting that would have no effect is refused") {
  check_refused(with_keys({"compress: »true"}), "no effect on a target of kind code_object",
                "it is for bundle");
  check_refused(with_keys({"llvm_opt_flags: [»-x]"}), "'pipeline: merged'", "set that pipeline");
  check_refused(with_keys({"only_archs: »[]"}), "none or all", "skip_archs: '*'");
  check_refused(with_keys({"archs: »[]"}), "none or all", "remove the key");
  check_refused(with_keys({"install: »false"}), "folder named 'false'", "remove the key");
  check_refused(with_keys({"deps: [»gen_$(stem)]"}), "cannot differ by source", "'*' pattern");
  check_refused(with_keys({"matrix: {T: [»$(chip)]}"}), "not filled in under 'matrix'", "setting");
  check_refused(with_top("options: {n: »$(source_dir)/x}"), "not filled in", "setting");
  check_refused(with_targets({"k: {kind: bundle, sources: [a.c, {path: b.c, limits: {lds: »1}}]}"}),
                "as a whole", "move it to the target");
  check_refused(
      with_targets({"k: {kind: bundle, sources: [a.c, b.c], device_link_flags: »-Map=$(stem)}"}),
      "as a whole", "'per_source: true'");
  check_refused(with_targets({"k:", "  kind: host_object", "  sources: [a.hip]",
                              "  when: [{if: {arch: gfx90a}, host_flags: [»-g]}]"}),
                "depends on the architecture", "'per_arch: true'");
  check_refused(with_targets({"k: {kind: embed, sources: [a.c], symbol: »t_$(chip)}"}),
                "depends on the architecture", "'per_arch: true'");
  check_refused(with_targets({"k: {kind: command, run: [x, »$(chip)], outputs: [o]}"}), "runs once",
                "'per_arch: true'");
  const std::string code = "code: {kind: code_object, sources: [a.c]}";
  check_refused(with_targets({code, "k: {kind: bundle, deps: [code], defines: [»A]}"}),
                "already linked", "the target that compiles");
  check_refused(with_targets({code, "k: {kind: bundle, deps: [code], per_source: »true}"}),
                "makes nothing", "remove this key");
}

}  // namespace kgen::test
