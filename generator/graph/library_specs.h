// The specs of the steps that link, name and configure a library. See step_spec.h.
#pragma once

#include "generator/graph/fields.h"
#include "rules/tools/rdc_object.h"

namespace kgen {

// Links a program or a shared library.
struct HostLinkSpec {
  static constexpr std::string_view action = "host-link";
  // Stays in the run path only if the output needs a library from it.
  std::string sdk_folder;
  // Objects and archives that generation could not look into, and took for host code alone.
  Strings unseen_files;
  std::string packager;

  void fields(auto&& field) {
    field("sdk-folder", sdk_folder);
    field("unseen", unseen_files);
    field("packager", packager);
  }
};

// Joins the bitcode that an -fgpu-rdc object or archive has for the step's architecture.
struct ExtractBitcodeSpec {
  static constexpr std::string_view action = "extract-bitcode";
  OffloadDriver driver = OffloadDriver::old_driver;
  std::string packager;

  void fields(auto&& field) {
    field("driver", driver);
    field("packager", packager);
  }
};

struct SymlinkSpec {
  static constexpr std::string_view action = "symlink";
  // A name in the link's own folder.
  std::string target;

  void fields(auto&& field) { field("target", target); }
};

// Puts a filled template in its place.
struct ConfigureSpec {
  static constexpr std::string_view action = "configure";
  bool is_executable = false;

  void fields(auto&& field) { field("executable", is_executable); }
};

}  // namespace kgen
