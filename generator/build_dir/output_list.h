// Reads outputs.json: every file that a build makes for its user.
#pragma once

#include <string>
#include <vector>

namespace kgen {

inline constexpr int outputs_format = 1;

struct ListedCodeObject {
  std::string target_id;
  std::string path;
};

// Paths are relative to the build folder.
struct ListedOutput {
  std::string path;
  std::string target;
  std::string kind;
  // Empty for an output that spans architectures.
  std::string target_id;
  std::vector<ListedCodeObject> code_objects;
  // Relative to the install prefix; empty when it is not installed.
  std::string install_path;
  std::string component;
  // For a code object or bitcode: the hash of the command that writes it, as in its Record.
  std::string command;
  // The folders of its run path that installing takes out.
  std::vector<std::string> build_run_path;
};

struct OutputList {
  std::string install_prefix;
  std::vector<ListedOutput> outputs;
  // What `files` targets install. The build does not make them.
  std::vector<ListedOutput> files;
};

OutputList read_outputs_json(const std::string& build_dir);

}  // namespace kgen
