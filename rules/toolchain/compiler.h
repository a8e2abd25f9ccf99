// What one clang says about itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rules/toolchain/toolchain.h"

namespace kgen {

struct Compiler {
  std::string path;
  // When set, the rest may be missing.
  std::optional<Problem> problem;
  // The program that does the work, which differs from `path` behind a wrapper script.
  std::string real_program;
  Version version{};
  std::string host_triple;
  std::string resource_dir;
  // Those that a HIP compile reads, and the folders in which the driver looks for any.
  Strings configuration_files;
  Strings configuration_folders;
  // Where the C++ library comes from; may be empty.
  std::string gcc_installation;
  int default_code_object_version = 0;
  bool defines_wavefront_size = false;
};

// One process.
Compiler probe_compiler(const std::string& clang);
std::vector<int> probe_code_object_versions(const Compiler& compiler);
Strings probe_cxx_include_dirs(const Compiler& compiler);

}  // namespace kgen
