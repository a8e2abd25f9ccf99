#include "generator/project/toolchain_variables.h"

#include <fmt/format.h>

namespace kgen {
namespace {

// After those of the tools, which are in the order of Tool.
enum class Folder : std::uint8_t { rocm_path = tool_names.size(), llvm_path, device_lib_path };

Program part_at(const Toolchain& toolchain, size_t index) {
  if (index < tool_names.size()) return toolchain.programs.at(index);
  switch (static_cast<Folder>(index)) {
    case Folder::rocm_path:
      return {toolchain.hip.root, toolchain.hip.problem};
    case Folder::llvm_path:
      return {toolchain.llvm_root, toolchain.program(Tool::clang).problem};
    case Folder::device_lib_path:
      break;
  }
  return {toolchain.device_libraries.folder, toolchain.device_libraries.problem};
}

}  // namespace

const Strings& toolchain_variables() {
  static const Strings names = [] {
    Strings words;
    for (const std::string_view tool : tool_names) {
      words.push_back(replace_all(replace_all(tool, "ld.", ""), "-", "_"));
    }
    append(words, {"rocm_path", "llvm_path", "device_lib_path"});
    return words;
  }();
  return names;
}

std::optional<Program> toolchain_variable(const Toolchain& toolchain, const std::string& name) {
  const Strings& names = toolchain_variables();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  const Program part = part_at(toolchain, static_cast<size_t>(found - names.begin()));
  if (!part.path.empty()) return Program{part.path};
  const Problem unknown{fmt::format("the toolchain has nothing for $({})", name),
                        "'kgen doctor' says what it lacks"};
  return Program{"/missing-" + name, part.problem.value_or(unknown)};
}

}  // namespace kgen
