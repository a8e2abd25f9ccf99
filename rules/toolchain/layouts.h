// Where the known layouts of ROCm and LLVM keep their parts.
#pragma once

#include <string>
#include <vector>

#include "rules/toolchain/compiler.h"
#include "rules/toolchain/probe_log.h"
#include "rules/toolchain/search_inputs.h"

namespace kgen {

struct Sdk {
  // Empty when there is none.
  std::string root;
  // Holds include/hip, if anything does. Differs from `root` only under HIP_PATH.
  std::string hip_root;
  // The roots that were searched for HIP headers.
  Strings tried;
  std::string reason;
};

struct LlvmPlace {
  // Empty for `--tool clang` alone: only that program can tell.
  std::string root;
  std::string clang;
  // The user has put it on PATH.
  bool preferred = false;
  // HIP_CLANG_PATH names it.
  bool from_variable = false;
};

struct LlvmPlaces {
  std::vector<LlvmPlace> found;
  Strings tried;
};

std::string hip_header_of(const std::string& root);
// Whether `root` is the folder of one of TheRock's Python packages.
bool is_wheel_root(const std::string& root);
// Whether `folder` holds device libraries, by their present or their old names.
bool holds_device_libraries(ProbeLog& log, const std::string& folder);
// The folders under `root` that may hold host libraries.
Strings library_folders(ProbeLog& log, const std::string& root);
// `llvm_root` and the SDK roots that it may be a part of.
Strings roots_around(const std::string& llvm_root);

Sdk locate_sdk(ProbeLog& log, const SearchInputs& inputs);
// Throws a Failure when --llvm-path or HIP_CLANG_PATH holds no clang.
LlvmPlaces locate_llvms(ProbeLog& log, const SearchInputs& inputs, const Sdk& sdk);
// In the order to try them.
Strings device_library_places(ProbeLog& log, const SearchInputs& inputs, const Sdk& sdk,
                              const std::string& llvm_root, const Compiler& compiler);

}  // namespace kgen
