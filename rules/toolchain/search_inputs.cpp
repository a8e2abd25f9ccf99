#include "rules/toolchain/search_inputs.h"

#include <fmt/format.h>

#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

// Keeps symbolic links, so that repointing one is noticed, except where `..` depends on them.
std::string wished_path(const std::string& path) {
  if (path.empty()) return {};
  if (has(split(path, "/"), "..")) {
    const std::string_view name = file_name_of(path);
    if (name.empty() || name == "..") return real_path(path);
    return normal_path(join_path(real_path(std::string(parent_of(path))), name));
  }
  return normal_path(path.starts_with('/') ? path : join_path(real_path("."), path));
}

std::string checked_folder(std::string_view origin, const std::string& path) {
  if (!path.empty() && !is_folder(path)) {
    throw Failure(fmt::format("{} names '{}', which is not a folder", origin, path),
                  origin.starts_with("--") ? "correct the path, or leave the option out"
                                           : "correct the variable, or unset it");
  }
  return wished_path(path);
}

std::string folder_variable(const char* name) {
  return checked_folder(name, environment_variable(name));
}

Tool tool_named(const std::string& name) {
  if (name == "lld") return Tool::lld;
  if (name == "bundler") return Tool::bundler;
  const auto* const found = std::ranges::find(tool_names, name);
  if (found != tool_names.end()) return static_cast<Tool>(found - tool_names.begin());
  const Strings names(tool_names.begin(), tool_names.end());
  const std::string guess = did_you_mean(name, names);
  throw Failure(fmt::format("--tool names an unknown tool, '{}'", name),
                guess.empty() ? "the tools are " + join(names, ", ") : guess);
}

// lld acts on the name that it is called by. So does clang, but only to choose its configuration
// file, since every step states its language.
std::string with_working_name(Tool tool, const std::string& path) {
  const std::string name(file_name_of(path));
  if (tool != Tool::lld || !name.starts_with("lld")) return path;
  std::string sibling = join_path(parent_of(path), "ld." + name);
  return is_file(sibling) && real_path(sibling) == real_path(path) ? sibling : path;
}

void read_tool(const std::string& text, ToolchainOptions& options) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw Failure(fmt::format("--tool takes NAME=PATH, not '{}'", text),
                  "for example, --tool opt=/usr/bin/opt-19");
  }
  const Tool tool = tool_named(text.substr(0, equals));
  const std::string path = text.substr(equals + 1);
  const std::optional<std::string> found = find_program(path);
  // Any other tool is missed only by the targets that run it.
  if (!found && (tool == Tool::clang || !contains(path, "/"))) {
    throw Failure(fmt::format("--tool {} names no program that can be run", text),
                  "correct the path, or make the file executable");
  }
  options.tools.at(static_cast<size_t>(tool)) =
      with_working_name(tool, contains(path, "/") ? wished_path(path) : *found);
}

}  // namespace

Strings ToolchainOptions::arguments() const {
  Strings result;
  if (!rocm_path.empty()) result.push_back("--rocm-path=" + rocm_path);
  if (!llvm_path.empty()) result.push_back("--llvm-path=" + llvm_path);
  if (!device_lib_path.empty()) result.push_back("--device-lib-path=" + device_lib_path);
  for (size_t index = 0; index < tools.size(); ++index) {
    if (tools.at(index).empty()) continue;
    result.push_back(fmt::format("--tool={}={}", tool_names.at(index), tools.at(index)));
  }
  return result;
}

Hash pinned_key(const Strings& arguments) { return hash_of(arguments); }

Hash SearchInputs::key() const {
  const Hash given = pinned_key(options.arguments());
  if (pinned) return given;
  const Strings variables{rocm_path,       hip_path,     clang_folder,
                          device_lib_path, conda_prefix, library_path};
  return hash_of(path, hash_of(variables, given));
}

SearchInputs read_search_inputs(const ToolchainRequest& request) {
  SearchInputs inputs{.options = {checked_folder("--rocm-path", request.rocm_path),
                                  checked_folder("--llvm-path", request.llvm_path),
                                  checked_folder("--device-lib-path", request.device_lib_path)},
                      .pinned = request.pinned};
  for (const std::string& text : request.tools) read_tool(text, inputs.options);
  if (request.pinned) return inputs;

  if (request.rocm_path.empty()) {
    inputs.rocm_path = folder_variable("ROCM_PATH");
    inputs.hip_path = folder_variable("HIP_PATH");
  }
  // Beside --rocm-path these are last resorts, and may well be left over from another SDK.
  const auto fallback_folder = [&](const char* name) {
    return request.rocm_path.empty() ? folder_variable(name)
                                     : wished_path(environment_variable(name));
  };
  if (request.device_lib_path.empty()) {
    inputs.device_lib_path = fallback_folder("HIP_DEVICE_LIB_PATH");
  }
  if (request.llvm_path.empty() && inputs.options.tool(Tool::clang).empty()) {
    inputs.clang_folder = fallback_folder("HIP_CLANG_PATH");
  }
  inputs.conda_prefix = wished_path(environment_variable("CONDA_PREFIX"));
  inputs.library_path = environment_variable("LD_LIBRARY_PATH");
  for (const std::string& folder : split(environment_variable("PATH"), ":")) {
    append_new(inputs.path, wished_path(folder));
  }
  return inputs;
}

}  // namespace kgen
