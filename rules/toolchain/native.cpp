// Asks the SDK's own programs which GPUs this machine has.
#include <fmt/format.h>

#include "rules/amdgpu/target_id.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/toolchain/find.h"
#include "rules/toolchain/layouts.h"
#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

// rocminfo comes first because it alone always prints the features.
Strings detectors_of(const Toolchain& toolchain) {
  Strings roots = roots_around(toolchain.llvm_root);
  if (!toolchain.hip.root.empty()) roots.insert(roots.begin(), toolchain.hip.root);
  Strings paths;
  for (const std::string_view name : {"bin/rocminfo", "bin/offload-arch", "bin/amdgpu-arch"}) {
    for (const std::string& root : roots) append_new(paths, join_path(root, name));
  }
  return paths;
}

// rocminfo prints `Name: amdgcn-amd-amdhsa--ID` among much else; the others print an ID a line.
Strings target_ids_in(const std::string& output) {
  const std::string prefix = fmt::format("{}--", device_triple);
  Strings ids;
  for (const std::string& line : split(output, "\n")) {
    const std::string text(contains(line, prefix) ? text_after(line, prefix) : trim(line));
    if (!matches_pattern("gfx[1-9]*", text) || contains(text, " ")) continue;
    const TargetId id = TargetId::parse(text);
    if (!id.is_generic()) append_new(ids, id.text());
  }
  return ids;
}

}  // namespace

Strings native_target_ids(const Toolchain& toolchain) {
  const Strings detectors = detectors_of(toolchain);
  Strings answers;
  for (const std::string& detector : detectors) {
    if (!is_file(detector)) continue;
    const ProcessResult result = ask({detector});
    Strings ids = result.ok() ? target_ids_in(result.output) : Strings();
    if (!ids.empty()) return ids;
    answers.push_back(result.ok() ? fmt::format("'{}' lists none", detector)
                                  : fmt::format("'{}' failed ({})", detector, first_error(result)));
  }
  const std::string hint = "name the architectures instead, as in --arch gfx90a";
  if (answers.empty()) {
    throw Failure("cannot look for GPUs: there is no " + join(detectors, ", "),
                  "install rocminfo, or " + hint);
  }
  throw Failure("found no AMD GPU on this machine: " + join(answers, "; "), hint);
}

}  // namespace kgen
