// The table of keys. It drives validation, hints, the schema and the reference.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "generator/project/kinds.h"

namespace kgen {

// The maps that a key may stand in.
using Places = unsigned;

namespace places {
inline constexpr Places root = 1U << 0U;
inline constexpr Places import = 1U << 1U;
inline constexpr Places target = 1U << 2U;
inline constexpr Places source = 1U << 3U;
inline constexpr Places when = 1U << 4U;
inline constexpr Places defaults = 1U << 5U;
inline constexpr Places variant = 1U << 6U;
inline constexpr Places exported = 1U << 7U;
inline constexpr Places install = 1U << 8U;
inline constexpr Places option = 1U << 9U;
inline constexpr Places file = root | import;
inline constexpr Places content = target | when;
inline constexpr Places target_setting = content | defaults | variant;
inline constexpr Places setting = target_setting | source;
}  // namespace places

enum class Shape : std::uint8_t {
  text,
  // The two differ, as an option's default.
  text_or_list,
  boolean,
  choice,
  texts,
  // Relative to the file that holds them.
  paths,
  arguments,
  defines,
  // Also split on commas, semicolons and spaces.
  archs,
  text_map,
  number_map,
  list_map,
  // A list_map, and a list of them under `exclude`.
  matrix,
  block,
  block_list,
  named_blocks
};

struct KeyInfo {
  std::string_view name;
  Shape shape;
  Places places;
  KindSet kinds;
  std::string_view meaning;
  // Separated by spaces: a choice's values, or the only names that a map takes.
  std::string_view choices = {};
  // For blocks: the place that their keys stand in, and the key that a bare scalar stands for.
  Places inner = 0;
  std::string_view shorthand = {};
};

// clang-format off
inline constexpr auto key_table = std::to_array<KeyInfo>({
  {"format", Shape::choice, places::file, kinds::any, "The version of the file format.", "1"},
  {"project", Shape::text, places::root, kinds::any, "The project's name. It keeps the symbols of two projects apart in one program."},
  {"verbatim", Shape::boolean, places::root, kinds::any, "Compile as the same flags on a command line would: add no `-O3`, no `-fPIC` and no fix for the toolchain, and keep each path as it is written, in `__FILE__` too."},
  {"archs", Shape::archs, places::root | places::target, kinds::compiled | kinds::command | kinds::embed, "Target IDs or families. At the top, the selection that `--arch` replaces; in a target, a fixed list that ignores the selection."},
  {"families", Shape::list_map, places::file, kinds::any, "Names for lists of target IDs or of other families."},
  {"arch_names", Shape::text_map, places::file, kinds::any, "The value of `$(arch_name)` for a target ID or chip; by default the chip."},
  {"fold", Shape::list_map, places::root, kinds::any, "For a generic target, the selected chips to build as it. A pattern passes over the chips that the generic target does not run on."},
  {"options", Shape::named_blocks, places::file, kinds::any, "Values that `-D NAME=VALUE` sets, each with its default.", "", places::option, "default"},
  {"pools", Shape::number_map, places::file, kinds::any, "Ninja pools, each with its depth."},
  {"defaults", Shape::block, places::file, kinds::any, "Settings for the targets of this file and of its imports.", "", places::defaults},
  {"variants", Shape::named_blocks, places::root, kinds::any, "Sets of settings that `--variant NAME` applies last.", "", places::variant},
  {"imports", Shape::paths, places::file, kinds::any, "Files, or folders with a kgen.yaml, that hold more targets."},
  {"targets", Shape::named_blocks, places::file, kinds::any, "What to build, by name.", "", places::target},

  {"default", Shape::text_or_list, places::option, kinds::any, "The value without `-D`. `true` or `false` makes the option a switch, and a list makes it a list."},
  {"choices", Shape::texts, places::option, kinds::any, "The only values that the option takes."},

  {"kind", Shape::choice, places::target, kinds::any, "What the target makes.", kind_choices},
  {"sources", Shape::block_list, places::content, kinds::with_sources, "Paths, globs (`*`, `?`, `[...]`, `**`), or maps of a `path` and settings.", "", places::source, "path"},
  {"skip_sources", Shape::paths, places::content, kinds::with_sources, "Files, folders or globs to leave out of the sources."},
  {"deps", Shape::texts, places::content, kinds::any, "Targets whose bitcode, objects, generated files and `public` settings this one uses. A `*` pattern names several."},
  {"after", Shape::texts, places::content | places::defaults, kinds::compiled, "Files or goals of a parent Ninja, as it spells them, that must be built before a source is compiled. A source may then be one that the parent generates."},
  {"public", Shape::block, places::content, kinds::any & ~kinds::llvm, "Settings for this target and all that depend on it.", "", places::exported},
  {"when", Shape::block_list, places::target | places::defaults | places::variant, kinds::any, "Blocks that apply under a condition.", "", places::when},
  {"matrix", Shape::matrix, places::target, kinds::any, "Axes and their values: one target for each combination, less those listed under `exclude`."},
  {"output", Shape::text, places::target, kinds::any & ~kinds::command & ~kinds::files, "The output's path under the build folder."},
  {"pipeline", Shape::choice, places::target, kinds::compiled, "How device code is compiled and linked.", "direct lto merged"},
  {"rdc", Shape::boolean, places::target, kinds::compiled, "Link device code across sources."},
  {"device_link", Shape::boolean, places::target, kinds_of(Kind::host_object, Kind::static_library), "With `rdc`, `false` writes standard `-fgpu-rdc` objects, whose device code the consumer links."},
  {"version", Shape::text, places::target, kinds_of(Kind::shared_library), "Ends the name of the real file, as in `libdemo.so.1.2.0`."},
  {"soversion", Shape::text, places::target, kinds_of(Kind::shared_library), "Ends the soname, as in `libdemo.so.1`; by default the first number of `version`."},
  {"values", Shape::text_map, places::content, kinds::configure, "What `@NAME@` and `#cmakedefine NAME` stand for in the template, beside the options."},
  {"base_dir", Shape::paths, places::target, kinds::files, "The folder from which the installed files keep their paths; by default that of the project file."},
  {"minimize", Shape::boolean, places::target, kinds_of(Kind::code_object, Kind::bundle), "Keep every kernel, export only their descriptors, and strip the rest."},
  {"section", Shape::text, places::target, kinds_of(Kind::code_object), "Write this section's bytes in place of the ELF file."},
  {"compress", Shape::boolean, places::target, kinds::bundled, "Compress the bundle."},
  {"per_arch", Shape::boolean, places::target, kinds::any & ~kinds::archless, "One output, or one run of a command, for each architecture."},
  {"per_source", Shape::boolean, places::target, kinds::compiled, "One output for each source."},
  {"install", Shape::block, places::target, kinds::any & ~kinds::llvm, "Where `ninja install` copies the outputs: a folder, or `{dir, component}`.", "", places::install, "dir"},
  {"optional", Shape::boolean, places::target, kinds::any, "Skip the target with a warning when a tool that it needs is missing."},
  {"symbol", Shape::text, places::target, kinds::embed, "The prefix of the table's C names; by default the target's name."},
  {"namespace", Shape::text, places::target, kinds::embed, "A C++ namespace for the table."},
  {"header_only", Shape::boolean, places::target, kinds::embed, "Put the data in the header, and write no C file."},
  {"bare_names", Shape::boolean, places::target, kinds::embed, "With `header_only`, also declare each array under its file's name alone."},
  {"run", Shape::arguments, places::content, kinds::command, "The program and its arguments. No shell reads them; they run in Ninja's folder."},
  {"outputs", Shape::texts, places::content, kinds::command, "The files that the command writes, relative to the build folder."},
  {"depfile", Shape::text, places::target, kinds::command, "A Make-style list of further inputs that the command writes, relative to the build folder."},

  {"source", Shape::paths, places::target, kinds::llvm, "The llvm-project folder."},
  {"backends", Shape::texts, places::content, kinds::llvm, "LLVM back ends beside AMDGPU; `Native` is the host's. By default what the project needs."},
  {"projects", Shape::texts, places::content, kinds::llvm, "LLVM projects beyond those that the tools come from."},
  {"runtimes", Shape::texts, places::content, kinds::llvm, "Runtimes for the host."},
  {"device_runtimes", Shape::texts, places::content, kinds::llvm, "Runtimes for AMDGPU."},
  {"external_projects", Shape::text_map, places::content, kinds::llvm, "Further CMake projects to build with LLVM, such as the device libraries: a name and a folder."},
  {"tools", Shape::texts, places::content, kinds::llvm, "The programs to build; by default those that this project's steps run."},
  {"all_tools", Shape::boolean, places::content, kinds::llvm, "Build and install every tool."},
  {"shared", Shape::boolean, places::content, kinds::llvm, "Link the tools against one libLLVM."},
  {"vendor", Shape::text, places::content, kinds::llvm, "The vendor that `--version` prints."},
  {"tests", Shape::boolean, places::content, kinds::llvm, "Configure LLVM's test suites, which need all tools."},
  {"sanitizer", Shape::text, places::content, kinds::llvm, "Instrument LLVM itself, as LLVM_USE_SANITIZER spells it."},
  {"dwarf", Shape::choice, places::content, kinds::llvm, "The version of debug information; 4 with a sanitizer.", "2 3 4 5"},
  {"cmake_defines", Shape::text_map, places::content, kinds::llvm, "CMake cache values, which win over kgen's own."},

  {"path", Shape::paths, places::source, kinds::any, "The file or glob."},
  {"if", Shape::list_map, places::when, kinds::any, "All keys must hold, and a list means any. Keys: options, axes, `arch`, `variant`, `llvm_version`, `hip_version`."},
  {"unless", Shape::list_map, places::when, kinds::any, "As `if`, negated."},
  {"dir", Shape::text, places::install, kinds::any, "A folder under the install prefix."},
  {"component", Shape::text, places::install, kinds::any, "A name for `kgen install --component`."},

  {"language", Shape::choice, places::setting, kinds::compiled, "By default from the extension. C and C++ are freestanding device code, except in host kinds. There, assembly must be marked: `asm` is for the GPU, and `host_asm` for the host.", "hip opencl c c++ asm host_asm ir"},
  {"std", Shape::texts, places::setting, kinds::compiled, "A standard such as `c++20`, `c23` or `CL2.0`. It reaches the sources of its own language, so a list can give one for each."},
  {"optimize", Shape::choice, places::setting, kinds::compiled, "The optimisation level of every step; by default 3.", "0 1 2 3 s z"},
  {"debug", Shape::boolean, places::setting, kinds::compiled, "Write debug information."},
  {"defines", Shape::defines, places::setting | places::exported, kinds::compiled, "Macros, as `NAME` or `NAME=VALUE`."},
  {"include_dirs", Shape::paths, places::setting | places::exported, kinds::compiled, "Folders to search for headers."},
  {"flags", Shape::arguments, places::setting, kinds::compiled, "Arguments for every compile, one an item."},
  {"device_flags", Shape::arguments, places::setting, kinds::compiled, "Arguments for device compiles."},
  {"host_flags", Shape::arguments, places::setting, kinds::host, "Arguments for host compiles."},
  {"llvm_opt_flags", Shape::arguments, places::setting, kinds::compiled, "Arguments for `opt`, under `pipeline: merged`."},
  {"device_link_flags", Shape::arguments, places::setting, kinds::linked, "Arguments for lld; `-Wl,` is unwrapped."},
  {"host_link_flags", Shape::arguments, places::setting, kinds::host, "Arguments for the link of an executable or a shared library. A static library or host object passes its own on."},
  {"libs", Shape::texts, places::target_setting, kinds::host, "Outside libraries to link: a name as after `-l`, or a path. They pass to dependents."},
  {"lib_dirs", Shape::paths, places::target_setting, kinds::host, "Folders to search for `libs`, before the SDK's and the system's. They pass to dependents."},
  {"pkg_config", Shape::texts, places::target_setting, kinds::compiled, "Packages whose headers and libraries pkg-config finds, such as `zlib >= 1.2`. They pass to dependents."},
  {"rpath", Shape::texts, places::target_setting, kinds::loaded | kinds::llvm, "The run path of the installed file; `$ORIGIN` is its folder, and `[]` means none. By default it leads to the libraries that the file links. An llvm_toolchain adds these to its own."},
  {"code_object_version", Shape::choice, places::setting, kinds::compiled, "By default the compiler's own, lowered to what the device libraries support, and 6 for generic targets. `none` is for bitcode libraries.", "4 5 6 none"},
  {"device_libs", Shape::boolean, places::setting, kinds::compiled, "Link the ROCm device libraries; by default for HIP and OpenCL."},
  {"only_archs", Shape::archs, places::setting, kinds::any & ~kinds::archless, "Keep the architectures that match an ID, family or `*` pattern. Each level narrows the one above."},
  {"skip_archs", Shape::archs, places::setting, kinds::any & ~kinds::archless, "Drop the architectures that match."},
  {"features", Shape::archs, places::variant, kinds::any, "Target features, such as `xnack+`, for the chips that have them."},
  {"inputs", Shape::paths, places::setting, kinds::any & ~kinds::files & ~kinds::configure, "More files or globs whose change reruns the steps."},
  {"pool", Shape::text, places::setting, kinds::any & ~kinds::files, "The pool that the steps run in."},
  {"partitions", Shape::text, places::setting, kinds::linked, "Optimise and generate the kernels of a HIP source, or of an `rdc` link, in this many steps, up to 256. By default 1, since a few kernels come out differently."},
  {"limits", Shape::number_map, places::setting, kinds::linked, "Ceilings for every kernel; `lds` and `scratch` are in bytes.", "vgprs sgprs spills lds scratch"},
});
// clang-format on

// A row of the table. A name that the table lacks does not compile.
class Key {
 public:
  consteval Key(const char* name) : info_(&find(name)) {}
  constexpr explicit Key(const KeyInfo& info) : info_(&info) {}

  constexpr const KeyInfo* operator->() const { return info_; }
  bool operator==(const Key&) const = default;

 private:
  static constexpr const KeyInfo& find(std::string_view name) {
    for (const KeyInfo& info : key_table) {
      if (info.name == name) return info;
    }
    throw std::invalid_argument("no such key");
  }

  const KeyInfo* info_;
};

}  // namespace kgen
