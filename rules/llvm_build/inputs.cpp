// Lists the sources of an LLVM build.
#include "rules/llvm_build/inputs.h"

#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

struct Walk {
  std::string output_folder;
  LlvmInputs inputs;
  // Real paths, so that a cycle of links ends.
  Strings followed_links;

  void visit(const std::string& folder, bool with_tests) {
    if (real_path(folder) == output_folder) return;
    inputs.build.push_back(folder);
    for (const FolderEntry& entry : list_folder(folder)) {
      const std::string& name = entry.name;
      // Inputs folders hold the data of lit tests, some under names that no depfile can spell.
      if (name.starts_with('.') || name == "__pycache__" || name == "Inputs") continue;
      const std::string path = join_path(folder, name);
      // A dangling link would keep the step dirty for ever.
      if (entry.is_link && !status_of(path)) continue;
      if (!entry.is_folder) {
        inputs.build.push_back(path);
        if (name == "CMakeLists.txt" || name.ends_with(".cmake")) inputs.configure.push_back(path);
      } else if (with_tests || (name != "test" && name != "unittests")) {
        entry.is_link ? follow(path, with_tests) : visit(path, with_tests);
      }
    }
  }

  void follow(const std::string& link, bool with_tests) {
    const std::string folder = real_path(link);
    if (has(followed_links, folder)) return;
    followed_links.push_back(folder);
    // The link may come to lead elsewhere.
    visit(link, with_tests);
  }
};

}  // namespace

LlvmInputs llvm_inputs(const LlvmBuild& build, const std::string& output_folder) {
  Walk walk{real_path(output_folder)};
  walk.follow(build.source, build.tests);
  // An external project need not heed LLVM's switch for tests.
  for (const auto& [name, folder] : build.external_projects) walk.follow(folder, true);
  return walk.inputs;
}

}  // namespace kgen
