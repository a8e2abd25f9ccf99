// Runs the examples in README.md and docs/.
#include <fmt/format.h>

#include <sstream>

#include "generator/project/description.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

struct FencedBlock {
  std::string place;
  // What follows the opening fence.
  std::string info;
  std::string text;
};

std::vector<FencedBlock> fenced_blocks(const std::string& page) {
  std::istringstream lines(read_file(join_path(source_dir(), page)));
  std::vector<FencedBlock> blocks;
  std::optional<size_t> indent;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (!trim(line).starts_with("```")) {
      if (indent) blocks.back().text += line.substr(std::min(*indent, line.size())) + "\n";
    } else if (indent) {
      indent.reset();
    } else {
      indent = line.find('`');
      blocks.push_back({fmt::format("{}:{}", page, number), std::string(trim(line).substr(3))});
    }
  }
  return blocks;
}

Strings manual_pages() {
  Strings pages{"README.md"};
  for (const FolderEntry& entry : list_folder(source_dir() + "/docs")) {
    if (entry.name.ends_with(".md")) pages.push_back("docs/" + entry.name);
  }
  return pages;
}

// Writes a file or folder for every path that a project names.
class StandIns {
 public:
  explicit StandIns(const Folder& folder) : folder_(folder) {}

  void add_for(const Block& block, std::multimap<std::string, std::string> variables = {}) const {
    for (const Value& axis : block.values.each("matrix")) variables.emplace(axis.name, axis.text);
    for (const Block& option : block.each("options")) {
      variables.emplace(option.name, option.values.text("default"));
    }
    for (const Value& value : block.values.items) {
      const std::string text = replace_all(value.text, "$(source_dir)", ".");
      Strings paths{text};
      for (const auto& [name, filling] : variables) {
        for (const std::string& path : Strings(paths)) {
          append_new(paths, replace_all(path, "$(" + name + ")", filling));
        }
      }
      for (const std::string& path : paths) {
        if (!contains(path, "$") && !path.starts_with('/')) add(value, path);
      }
    }
    for (const Block& child : block.children) add_for(child, variables);
  }

 private:
  void add(const Value& value, const std::string& pattern) const {
    const std::string path = "project/" + replace_all(replace_all(pattern, "*", "a"), "?", "a");
    if (value.key == "include_dirs") {
      make_folders(normal_path(folder_.path(path)));
    } else if (value.key == "imports") {
      folder_.write(path.ends_with(".yaml") ? path : path + "/kgen.yaml", "targets: {}\n");
    } else if (value.key == "run") {
      if (contains(pattern, "/") && !pattern.starts_with('-')) folder_.write_program(path, "");
    } else if (value.key->shape == Shape::paths) {
      folder_.write(path, "");
    }
  }

  const Folder& folder_;
};

void check_project(const FencedBlock& block) {
  const Folder folder;
  folder.write("project/kgen.yaml", block.text);
  Description description;
  Diagnostics diagnostics;
  // Loading would stop at an import that has no stand-in yet.
  try {
    description.load(folder.path("project/kgen.yaml"), diagnostics);
  } catch (const Reported&) {
    REQUIRE_MESSAGE(!description.files().empty(), block.place);
  }
  StandIns(folder).add_for(description.root().block);
  // One toolchain has the newer chips, and the other the HIP runtime.
  std::string messages;
  for (const TestToolchain& toolchain : both_toolchains()) {
    Strings check{kgen_program(), "check", "project"};
    append(check, toolchain.options);
    const ProcessResult result = folder.run(check);
    if (result.ok()) return;
    messages += result.output;
  }
  FAIL_CHECK(block.place, "\n", messages);
}

// Returns what its commands printed.
std::string follow_page(const std::string& page) {
  const Folder folder;
  const std::string path =
      fmt::format("PATH={}:{}", parent_of(kgen_program()), environment_variable("PATH"));
  std::string output;
  for (const FencedBlock& block : fenced_blocks(page)) {
    INFO(block.place);
    if (contains(block.info, " title=\"")) folder.write(split(block.info, "\"").at(1), block.text);
    if (block.info != "sh run") continue;
    // `sh -e` lets the left side of && fail.
    const std::string script = replace_all(block.text, " && ", "\n");
    output += folder.must({"sh", "-ec", script}, {path, "ROCM_PATH", "HIP_PATH"});
  }
  return output;
}

}  // namespace

TEST_CASE("every project in the manual passes kgen check") {
  int checked = 0;
  for (const std::string& page : manual_pages()) {
    for (const FencedBlock& block : fenced_blocks(page)) {
      const bool is_project =
          block.text.starts_with("archs:") || block.text.starts_with("project:");
      if (!block.info.starts_with("yaml") || !is_project) continue;
      check_project(block);
      ++checked;
    }
  }
  CHECK(checked >= 3);
}

TEST_CASE("the commands in the README and the tutorial work") {
  CHECK_HAS(follow_page("README.md"), "gfx1030");
  const std::string output = follow_page("docs/tutorial.md");
  CHECK_HAS(output, "gfx90a:sramecc+:xnack- gets gfx90a/scale.hsaco");
  CHECK_HAS(output, "gfx942 gets nothing");
  CHECK_HAS(output, "include/factor.h changed");
  CHECK_HAS(output, "s_endpgm");
  CHECK_HAS(output, "2 changed, 0 new, 0 removed");
}

}  // namespace kgen::test
