// Project files as people save and type them: the same manifest, or a message with the fix.
#include "tests/unit/sample_project.h"

namespace kgen::test {
namespace {

const std::string clean = R"(archs: [gfx90a, gfx1030]
targets:
  k:
    kind: code_object
    sources: [a.c]
    defines: [A=1, B]
    flags: [-Wall, -Wextra]
    optimize: 2
    debug: true
)";

// Each spelling gives the manifest of the first, which differs from that without any.
void check_alike(const Strings& spellings) {
  const std::string expected = manifest_of(with_keys({spellings[0]}));
  CHECK_MESSAGE((expected != manifest_of(with_keys({}))), spellings[0]);
  for (const std::string& spelling : spellings) {
    CHECK_MESSAGE((manifest_of(with_keys({spelling})) == expected), spelling);
  }
}

}  // namespace

TEST_CASE("a file gives one manifest however it is saved and laid out") {
  const std::string expected = manifest_of(clean);
  CHECK_HAS(expected, "-DA=1 -DB -Wall -Wextra");
  const Strings files{
      "\uFEFF" + clean,
      "\uFEFF" + replace_all(clean, "\n", "\r\n"),
      replace_all(clean, "\n", "\r"),
      replace_all(clean, "\n", " \t\n\t\n# a “comment”\n"),
      replace_all(clean, ": ", ":\t"),
      clean.substr(0, clean.size() - 1),
      "%YAML 1.2\n---\n" + clean + "...\n",
      replace_all(clean, "[gfx90a, gfx1030]", "[GFX90A, Gfx1030,]"),
      replace_all(clean, "[gfx90a, gfx1030]", "gfx90a;gfx1030"),
      replace_all(clean, "[gfx90a, gfx1030]", "gfx90a, gfx1030 gfx90a"),
      replace_all(clean, "[gfx90a, gfx1030]", "\n- gfx90a\n- 'gfx1030'"),
      replace_all(clean, "[gfx90a, gfx1030]", "Mine\nfamilies: {mine: gfx90a gfx1030}"),
      replace_all(clean, "[a.c]", "a.c"),
      replace_all(clean, "[a.c]", "[./sub/../a.c, a.c]"),
      replace_all(clean, "[a.c]", "{path: a.c}"),
      replace_all(clean, "code_object", "Code-Object"),
      R"({"archs": ["gfx90a", "gfx1030"], "targets": {"k": {"kind": "code_object",
	"sources": ["a.c"], "defines": ["A=1", "B"], "flags": ["-Wall", "-Wextra"], "optimize": 2,
	"debug": true}}})",
      R"(x-warnings: &warnings [-Wall]
.base: &base {kind: bundle, optimize: 2, defines: [A=1, B]}
x-more: &more {optimize: 0, debug: true}
archs: [gfx90a, gfx1030]
targets:
  k: {<<: [*base, *more], kind: code_object, sources: a.c, flags: [*warnings, -Wextra]}
)"};
  for (const std::string& file : files) CHECK_MESSAGE((manifest_of(file) == expected), file);
}

TEST_CASE("a value gives one manifest however it is spelled") {
  check_alike(
      {"debug: true", "debug: yes", "debug: On", "debug: TRUE", "debug: 1", "debug: 'yes'"});
  check_alike({"optimize: 2", "optimize: O2", "optimize: -O2", "optimize: '2'"});
  check_alike({"optimize: s", "optimize: Os", "optimize: -Os"});
  check_alike({"code_object_version: 4", "code_object_version: V4"});
  check_alike({"language: c++", "language: CPP", "language: cxx"});
  check_alike({"limits: {vgprs: 10}", "limits: {vgprs: '10'}"});
  check_alike({"defines: [A=no, B, C=010]", "defines: {A: no, B: , C: 010}",
               "defines: [{A: no}, B, 'C=010']"});
  check_alike(
      {"include_dirs: [include]", "include_dirs: include/", "include_dirs: $(source_dir)/include"});
  check_alike({"skip_archs: [gfx1030]", "skip_archs: GFX1030", "only_archs: [gfx9*]",
               "only_archs: ['gfx90?']"});
  check_alike({"install: lib", "install: {dir: lib/}"});
  check_alike({"when: [{if: {arch: [gfx90a, gfx908]}, debug: true}]",
               "when: {if: {arch: GFX90A gfx908}, debug: on}",
               "when: {unless: {arch: gfx1030}, debug: on}"});
  for (const char* off : {"debug: no", "debug: off", "debug: False", "flags:", "flags: []"}) {
    CHECK(manifest_of(with_keys({off})) == manifest_of(with_keys({})));
  }
}

TEST_CASE("a flag that YAML cuts at its commas is one argument again") {
  check_alike({"device_link_flags: ['-Wl,--gc-sections', '-Wl,-z,now']",
               "device_link_flags: [-Wl,--gc-sections, -Wl,-z,now]",
               "device_link_flags: [-Wl,--gc-sections,-Wl,-z,now]",
               "device_link_flags:\n    - -Wl,--gc-sections\n    - -Wl,-z,now"});
  check_alike({"flags: ['-fsanitize=null,shift', -Wall]", "flags: [-fsanitize=null,shift,-Wall]"});
  check_refused(with_keys({"device_link_flags: [»-Wl, --gc-sections]"}), "lost its option",
                "no space after its comma");
}

TEST_CASE("text that could be one item or several is refused with its list") {
  const char* several = "reads as several";
  check_refused(with_keys({"flags: »-O2 -g"}), several, "[-O2, -g]");
  check_refused(with_keys({"flags: [»-O2 -g]"}), several, "[-O2, -g]");
  check_refused(with_keys({"flags: [»'-DA=1 -DB=2']"}), several, "[-DA=1, -DB=2]");
  check_refused(with_keys({"flags: »-Wall, -Wextra"}), several, "[-Wall, -Wextra]");
  check_refused(with_keys({"flags:", "  »-O2", "  -g"}), several, "[-O2, -g]");
  check_refused(with_keys({"defines: »A=1 B=2"}), several, "[A=1, B=2]");
  check_refused(with_keys({"defines: »'A=1;B=2'"}), several, "[A=1, B=2]");
  check_refused(with_keys({"defines: »A=1, B"}), several, "[A=1, B]");
  check_refused(with_keys({"include_dirs: »include, sub"}), several, "[include, sub]");
  check_refused(with_keys({"matrix:", "  T: »float, double"}), several, "[float, double]");
  check_refused(with_keys({"defines:", "  - A=1", "   »- B"}), "more of the text above",
                "line its");
  CHECK_HAS(manifest_of(with_keys({"defines: ['A=1 B=2', T=unsigned int]"})),
            "'-DA=1 B=2' '-DT=unsigned int'");
}

TEST_CASE("other tools' placeholders are refused with kgen's own") {
  for (const char* output : {"»${arch}/k", "»k_{arch}", "»{arch}", "»{arch}/k", "»k_$arch",
                             "»@arch@", "»k_@arch@", "»k_%arch%", "»<arch>/k", "{»{arch}}"}) {
    check_refused(with_keys({std::string("output: ") + output}), "variable", "write $(arch)");
  }
  check_refused(with_keys({"defines: [A=»${arch}]"}), "not a variable", "write $(arch)");
  check_refused(with_keys({"defines: »A=${arch}"}), "not how kgen writes", "write $(arch)");
  check_refused(with_targets({"k: {kind: bundle, sources: [»{arch}]}"}), "variable", "$(arch)");
  check_refused(with_keys({"include_dirs: »${ROCM_PATH}/include"}), "not how", "no environment");
  check_refused(with_keys({"include_dirs: »~/include"}), "no shell", "write the folder out");
  CHECK_HAS(manifest_of(with_keys({"defines: ['A=$${arch}', 'B={name}']"})),
            "'-DA=$${arch}' '-DB={name}'");
}

TEST_CASE("YAML's own traps name their cause") {
  check_refused("targets:\n»\tk: {}\n", "indented with a tab", "spaces");
  check_refused(with_keys({"debug: true", "»debug: false"}), "given twice", "join the two");
  check_refused(with_keys({"std: »'c23", "debug: true"}), "quote is not closed", "closing '");
  check_refused(clean + "»---\narchs: [gfx900]\n", "second document", "'imports'");
  check_refused(with_keys({"only_archs: [»!gfx90a]"}), "as a tag", "'skip_archs'");
  check_refused(with_keys({"only_archs: [»gfx90a: xnack+]"}), "not a map", "remove the space");
  check_refused(with_keys({"inputs: [»*.txt]"}), "as an alias", "'*.txt'");
  check_refused(with_keys({"defines: [A,»,B]"}), "not nothing", "remove it");
  check_refused(with_keys({"defines: [»null]"}), "reads as nothing", "quotes");
  check_refused(with_keys({"debug: »n"}), "cannot be 'n'", "true or false");
  check_refused(with_targets({"k: {»kind:bundle, sources: [a.c]}"}), "unknown key",
                "a space after");
}

TEST_CASE("what comes along with pasted text is named") {
  check_refused("»```yaml\n" + clean + "```\n", "Markdown code fence", "remove both");
  check_refused(clean + "»<<<<<<< HEAD\n    std: c11\n=======\n", "merge conflict", "resolve");
  check_refused(with_keys({"debug:»\u00a0true", "std: c23"}), "no-break space", "ordinary space");
  check_refused(with_keys({"defines: [A=1»\u200b]"}), "zero-width space, U+200B", "delete it");
  check_refused(with_keys({"flags: [»–O2]"}), "typographic dash", "type '-'");
  check_refused(with_keys({"defines: [A=»“b”]"}), "curly quote", "straight quote");
  check_refused(with_keys({"defines: [A=1»，B]"}), "full-width", "ASCII");
  CHECK_HAS(manifest_of(with_keys({"defines: ['A=“b”', B=é–ß]"})), "'-DA=“b”' '-DB=é–ß'");
}

}  // namespace kgen::test
