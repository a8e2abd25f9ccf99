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
  Strings join;
  std::string launcher;
  bool remote = false;

  // Ninja passes these when it reruns kgen.
  bool regenerate = false;
  std::string program_path;

  bool json = false;

  std::string target;
  std::string shell;

  std::string report_format = "table";
  bool markdown = false;
  std::string compare;
  // Empty for the default file.
  std::optional<std::string> trace;

  std::string matrix_format = "json";
  std::string matrix_by = "arch";
  int shards = 0;

  Strings components;
  bool no_build = false;

  Strings targets;
  // For Ninja; 0 leaves the choice to it.
  int jobs = 0;
};

}  // namespace kgen
