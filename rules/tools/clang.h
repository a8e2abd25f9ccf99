// The steps that clang runs.
#pragma once

#include <cstdint>
#include <string>

#include "rules/tools/language.h"
#include "rules/tools/recipe.h"

namespace kgen {

// What a host pass embeds when the bundle is inserted later.
inline constexpr std::string_view fat_binary_placeholder = "\n";

enum class Emit : std::uint8_t {
  object,
  // Bitcode that stands in for an object, since the plain call leaves code generation to the link.
  lto_object,
  bitcode,
  // No optimisation pass has run.
  raw_bitcode,
  // Raw, and exact enough for `back_end` to give the bytes of a single call.
  front_end
};

// Under a step's side folder, that of one pass. `target_id` may be "" for the host.
std::string pass_folder(const std::string& target_id, bool for_host);

struct CompileOptions {
  Language language = Language::hip;
  // The source is preprocessed although its language is assembly.
  bool preprocess = false;
  bool for_host = false;
  bool rdc = false;
  std::string standard;
  std::string optimize = "3";
  bool debug = false;
  int code_object_version = 0;
  // The bitcode names no version, and takes that of whatever links it.
  bool versionless = false;
  bool device_libs = false;
  // The device libraries to link by name, where the driver would not.
  Strings builtin_libraries;
  // Defines, include folders and the user's own, in that order.
  Flags flags;
  // Each OLD=NEW.
  Strings prefix_maps;
  // For a HIP host pass: the file that becomes its `.hip_fatbin`.
  std::string fat_binary;
  // What the driver gives the front end only in a call of another shape.
  Strings front_end_flags;
  // Set when the flags write more than the output.
  std::string side_folder;
  // Searched because of a flag that does not spell them, such as --sysroot or a response file.
  Strings implied_folders;
  bool saves_temps = false;
  bool is_spirv = false;
  // Nothing is added that a person's own command would lack: no -fPIC, fix or prefix map.
  bool verbatim = false;
  // The settings behind the fields of these names.
  struct {
    Origin language, rdc, standard, optimize, debug, code_object_version, device_libs;
  } origins;
};

Recipe compile(const Toolchain& toolchain, const CompileOptions& options, Emit emit);
// Whether clang reads the source without its preprocessor.
bool has_no_headers(const CompileOptions& options);
// Several jobs would overwrite one list of headers, and SPIR-V would record the list's name.
bool needs_header_scan(const CompileOptions& options);
// What a person would type, for editors.
Recipe plain_compile(const Toolchain& toolchain, const CompileOptions& options);
// A HIP source's passes, link and bundle in one call. `options` are those of a device pass.
Recipe single_call(const Toolchain& toolchain, const CompileOptions& options,
                   const Strings& target_ids, bool with_host);
// What makes a compile stop at that form.
Strings emit_flags(bool is_hip_device_pass, Emit emit);
// The `precompile` action adds the header.
Recipe precompile(const Toolchain& toolchain, const CompileOptions& options);

// The driver's own device link of -fgpu-rdc objects, into one relocatable object.
Recipe link_across_sources(const Toolchain& toolchain, const Strings& flags);

}  // namespace kgen
