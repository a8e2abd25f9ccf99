// The JSON Schema under a real validator, and the reference page.
#include <fmt/format.h>

#include "rules/base/files.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

// The files among `paths` that the schema rejects.
Strings rejected_by_schema(const Workspace& space, const Strings& paths) {
  space.write("schema.json", space.must({kgen_program(), "schema"}));
  Strings command{"/usr/bin/python3", "-c", R"(
import json, sys, jsonschema, yaml
schema = json.load(open("schema.json"))
jsonschema.Draft7Validator.check_schema(schema)
for path in sys.argv[1:]:
    if not jsonschema.Draft7Validator(schema).is_valid(yaml.safe_load(open(path))):
        print(path)
)"};
  append(command, paths);
  return split(space.must(command), "\n");
}

}  // namespace

TEST_CASE("every example passes the schema") {
  const Workspace space;
  const Strings files =
      split(space.must({"find", source_dir() + "/projects", "-name", "kgen.yaml"}), "\n");
  CHECK(files.size() >= 10);
  CHECK(rejected_by_schema(space, files) == Strings{});
}

TEST_CASE("the schema and kgen agree on loose spellings and on mistakes") {
  const Strings accepted{"debug: yes",
                         "debug: 'On'",
                         "debug: 1",
                         "debug: $(on_off)",
                         "optimize: O2",
                         "optimize: -Os",
                         "optimize: 0",
                         "optimize: $(level)",
                         "code_object_version: v5",
                         "language: cpp",
                         "pipeline: LTO",
                         "defines: A=1",
                         "defines: {A: 1, B: }",
                         "flags: [*shared, -Wall]",
                         "flags: ",
                         "install: lib",
                         "install: {dir: lib, component: x}",
                         "limits: {vgprs: 64}",
                         "when: {if: {arch: [gfx9*]}, sources: {path: j.c, debug: no}}",
                         "matrix: {N: [1, 2], exclude: {N: 2}}"};
  const Strings refused{"optimise: 2",
                        "optimize: 4",
                        "debug: maybe",
                        "debug: [true]",
                        "pipeline: fast",
                        "features: xnack+",
                        "install: {folder: lib}",
                        "limits: {vgpr: 64}",
                        "limits: {vgprs: many}",
                        "when: [{if: {arch: gfx90a}, kind: bundle}]",
                        "when: [{if: {arch: gfx90a}, sources: [{path: j.c, define: A}]}]"};
  const Workspace space;
  space.write("k.c", "");
  space.write("j.c", "");
  Strings files;
  Strings refused_files;
  for (const Strings* lines : {&accepted, &refused}) {
    for (const std::string& line : *lines) {
      files.push_back(fmt::format("{}.yaml", files.size()));
      space.write(files.back(),
                  "x-flags: &shared [-Wshadow]\narchs: gfx90a\noptions: {on_off: true, level: 2}\n"
                  "targets:\n  k:\n    kind: code-object\n    sources: k.c\n    " +
                      line + "\n");
      const ProcessResult result = space.run({kgen_program(), "check", files.back()});
      CHECK_MESSAGE(result.ok() == (lines == &accepted), line, "\n", result.output);
      if (lines == &refused) refused_files.push_back(files.back());
    }
  }
  CHECK(rejected_by_schema(space, files) == refused_files);
}

TEST_CASE("docs/reference.md says what the table of keys does") {
  const bool is_current = Folder().must({kgen_program(), "reference"}) ==
                          read_file(source_dir() + "/docs/reference.md");
  CHECK_MESSAGE(is_current, "update it with: build/kgen reference > docs/reference.md");
}

}  // namespace kgen::test
