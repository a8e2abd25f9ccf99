// What the command line says.
#pragma once

#include <optional>
#include <string>

#include "rules/base/text.h"

namespace kgen {

struct Options {
  std::string project = ".";
  std::string build_dir;
  Strings archs;
  Strings defines;
  std::string variant;
  std::string rocm_path;
  std::string llvm_path;
  std::string device_lib_path;
  Strings tools;
  std::string subninja;
  std::string install_prefix;
  std::string editor_arch;
  bool plain = false;
  int partitions = 1;
  Strings join;
  std::string launcher;
  bool remote = false;
  // A file whose `defaults` come before the project's.
  std::string defaults;

  // For `adopt`: the other build's manifest, and patterns of the sources to take or to leave.
  std::string manifest;
  Strings only_sources;
  Strings skipped_sources;

  // Ninja passes these when it reruns kgen.
  bool regenerate = false;
  std::string program_path;

  // The build folder says what the project is, and how it is configured.
  bool reads_build = false;
  // On a machine without ROCm, the command makes do with the project and no steps.
  bool works_without_rocm = false;
  bool json = false;
  bool shows_all = false;

  std::string target;
  std::string source;
  std::string kernel;
  // What `show` prints.
  std::string form;
  std::string goal = "all";
  std::string shell;

  std::string report_format = "table";
  bool markdown = false;
  std::string compare;
  bool slowest = false;
  // Empty for the default file.
  std::optional<std::string> trace;

  std::string matrix_format = "json";
  std::string matrix_by = "arch";
  // Empty for the ordinary build alone.
  std::optional<std::string> matrix_variant;
  int shards = 0;

  Strings components;
  bool no_build = false;

  Strings targets;
  // For Ninja; 0 leaves the choice to it.
  int jobs = 0;

  bool chooses_toolchain() const {
    return !rocm_path.empty() || !llvm_path.empty() || !device_lib_path.empty() || !tools.empty();
  }
};

}  // namespace kgen
