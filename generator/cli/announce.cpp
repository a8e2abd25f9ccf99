#include "generator/cli/announce.h"

#include <fmt/format.h>

#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

constexpr const char* toolchain_choice = "the toolchain";

std::string or_none(const std::string& text) { return text.empty() ? "none" : text; }

}  // namespace

std::string toolchain_text(const Toolchain& toolchain) {
  if (toolchain.program(Tool::clang).problem) return "none";
  const HipSdk& hip = toolchain.hip;
  return fmt::format(
      "LLVM {} in {}, {}", version_text(toolchain.llvm_version), toolchain.llvm_root,
      hip.problem ? "no HIP"
                  : fmt::format("HIP {}.{} in {}", hip.version[0], hip.version[1], hip.root));
}

BuildChoices choices_of(const Session& session) {
  const Project& project = session.project;
  Strings archs;
  for (const Arch* arch : project.selection) archs.push_back(arch->text);
  std::ranges::sort(archs);
  BuildChoices choices{{toolchain_choice, toolchain_text(session.toolchain)},
                       {"the variant", or_none(project.variant)},
                       {"the list of architectures", or_none(join(archs, ", "))}};
  for (const auto& [name, value] : project.options) {
    choices[fmt::format("the option '{}'", name)] = "'" + value + "'";
  }
  return choices;
}

void announce_changes(const BuildChoices& before, const BuildChoices& now, bool is_from_ninja) {
  for (const auto& [name, value] : now) {
    const auto earlier = before.find(name);
    if (earlier == before.end() || earlier->second == value) continue;
    if (is_from_ninja && name != toolchain_choice) continue;
    print_message(Severity::note,
                  fmt::format("{} of this build is now {} (was {})", name, value, earlier->second));
  }
}

}  // namespace kgen
