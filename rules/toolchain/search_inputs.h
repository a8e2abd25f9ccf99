// What the user's options and the environment say about the toolchain, checked and made absolute.
#pragma once

#include <array>
#include <string>

#include "rules/toolchain/find.h"

namespace kgen {

// Whatever was not given is empty.
struct ToolchainOptions {
  std::string rocm_path;
  std::string llvm_path;
  std::string device_lib_path;
  std::array<std::string, tool_names.size()> tools;

  const std::string& tool(Tool which) const { return tools.at(static_cast<size_t>(which)); }
  Strings arguments() const;
};

struct SearchInputs {
  ToolchainOptions options;
  bool pinned = false;
  // The rest is the environment, and is empty when pinned.
  std::string rocm_path;
  std::string hip_path;
  std::string clang_folder;
  std::string device_lib_path;
  std::string conda_prefix;
  std::string library_path;
  Strings path;

  Hash key() const;
};

// Throws a Failure for an option or a variable that names something that is not there.
SearchInputs read_search_inputs(const ToolchainRequest& request);

// The key of a pinned request made of these `ToolchainOptions::arguments`.
Hash pinned_key(const Strings& arguments);

}  // namespace kgen
