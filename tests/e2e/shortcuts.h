// Which shortcuts a build took, and whether it still has the code of the plain clang command.
#pragma once

#include "generator/build_dir/record.h"
#include "generator/deps/stored_inputs.h"
#include "generator/pch/facts.h"
#include "rules/base/files.h"
#include "tests/e2e/padding.h"
#include "tests/support/workspace.h"

namespace kgen::test {

// Long enough to be worth precompiling, and its source worth splitting.
inline std::string header(std::string_view text) {
  return "#pragma once\n" + std::string(text) + padding();
}

inline ProcessResult try_verify(const Workspace& space, const Strings& arguments = {}) {
  Strings command{kgen_program(), "verify", "-B", "out"};
  append(command, arguments);
  return space.run(command);
}

inline void check_verifies(const Workspace& space) {
  const ProcessResult result = try_verify(space);
  CHECK_MESSAGE(result.ok(), result.output);
}

// Links the host objects with the stand-in runtime, which looks up all that they register in their
// bundles. Returns its counts.
inline std::string registered_by(const Workspace& space, const Strings& objects) {
  Strings link{"g++", "-Wl,--wrap=main", "-o", "stand-in"};
  append(link, objects);
  link.push_back(binary_dir() + "/tests/libstand_in_runtime.a");
  space.must(link);
  return space.must({space.path("stand-in")});
}

// For each compile of `source`, the last header of the precompiled file that it used: "" for the
// empty prefix, "none" without one.
inline Strings used_by(const Workspace& space, const std::string& source) {
  Strings used;
  const std::string folder = space.path("out/.kgen/records");
  for (const FolderEntry& entry : list_folder(folder)) {
    const Record record = Record::parse(read_file(folder + "/" + entry.name)).value();
    const auto starts_at_source = [&](const InputManifest& manifest) {
      return !manifest.reads.empty() && manifest.reads[0].path == "../" + source;
    };
    const auto inputs = load_inputs(space.path("out"), record.inputs);
    if (record.output.path.ends_with(".pch") || !inputs ||
        std::ranges::none_of(*inputs, starts_at_source)) {
      continue;
    }
    const auto facts = PrecompiledFacts::load(space.path("out/" + record.precompiled));
    used.push_back(!facts ? "none" : facts->headers.empty() ? "" : facts->headers.back());
  }
  std::ranges::sort(used);
  return used;
}

}  // namespace kgen::test
