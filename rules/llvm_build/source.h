// What an llvm-project folder offers, read from its CMake files without running CMake.
#pragma once

#include <map>
#include <string>

#include "rules/base/text.h"

namespace kgen {

struct LlvmTool {
  // "llvm" for the core.
  std::string project;
  // What to install in order to get it: lld for ld.lld.
  std::string component;
};

struct LlvmSource {
  Strings backends;
  // Also among `backends`.
  Strings experimental_backends;
  // Each with its folder in a build tree.
  std::map<std::string, std::string> projects;
  Strings runtimes;
  std::map<std::string, LlvmTool> tools;
  // The files and folders that the above was read from; empty when the folder holds no LLVM.
  Strings watched;
};

LlvmSource read_llvm_source(const std::string& folder);
bool is_cmake_project(const std::string& folder);

}  // namespace kgen
