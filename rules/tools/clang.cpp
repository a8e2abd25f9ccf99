#include "rules/tools/clang.h"

#include <fmt/format.h>

#include "rules/amdgpu/target_id.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

std::string_view title_of(const CompileOptions& options) {
  constexpr std::array<std::string_view, 6> titles{"HIP", "OPENCL", "C", "C++", "ASM", "IR"};
  return titles.at(static_cast<size_t>(options.language));
}

std::string driver_language(const CompileOptions& options) {
  if (options.language == Language::opencl) {
    return lowercase(options.standard).starts_with("clc++") ? "clcpp" : "cl";
  }
  if (options.language == Language::assembly) {
    return options.preprocess ? "assembler-with-cpp" : "assembler";
  }
  return std::string(language_name(options.language));
}

std::string standard_flag(const Toolchain& toolchain, const CompileOptions& options) {
  std::string standard = lowercase(options.standard);
  if (options.language == Language::opencl) {
    return "-cl-std=" + replace_all(replace_all(standard, "clc", "CLC"), "cl", "CL");
  }
  // Older compilers know these by their draft names.
  if (toolchain.llvm_version[0] < 18) {
    standard = replace_all(replace_all(standard, "++23", "++2b"), "23", "2x");
  }
  return "-std=" + standard;
}

void add_version(Recipe& recipe, const CompileOptions& options) {
  recipe.add({"-mcode-object-version=" + std::to_string(options.code_object_version)},
             options.origins.code_object_version);
}

// The first of a part's flags says where it is, and the others are kgen's fixes.
Strings part_flags(const Strings& flags, const CompileOptions& options) {
  return options.verbatim && !flags.empty() ? Strings{flags[0]} : flags;
}

void add_hip_pass(Recipe& recipe, const Toolchain& toolchain, const CompileOptions& options) {
  recipe.reads_hip_headers = true;
  recipe.add(part_flags(toolchain.hip.flags, options));
  if (options.for_host) {
    recipe.add({"--cuda-host-only"});
  } else {
    recipe.add({"--cuda-device-only", "--no-gpu-bundle-output"})
        .add_slot("--offload-arch=", Slot::target_id);
    add_version(recipe, options);
  }
  if (options.rdc) recipe.add({"-fgpu-rdc"}, options.origins.rdc);
}

void add_device_libraries(Recipe& recipe, const Toolchain& toolchain,
                          const CompileOptions& options) {
  recipe.reads_device_libraries = options.device_libs;
  if (options.device_libs && options.builtin_libraries.empty()) {
    recipe.add(part_flags(toolchain.device_libraries.flags, options));
    return;
  }
  recipe.add({"-nogpulib"}, options.origins.device_libs);
  for (const std::string& library : options.builtin_libraries) {
    recipe.add({"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library}, from_driver);
  }
}

// All that decides what the source means.
Recipe describe_source(const Toolchain& toolchain, const CompileOptions& options) {
  Recipe recipe =
      recipe_for(Tool::clang, title_of(options), FileType::other, Work::open, toolchain);
  // One pass of a HIP compile leaves the other's flags unused, and assembly nearly all.
  recipe.add({"-x", driver_language(options)}, options.origins.language)
      .add({"-Qunused-arguments"});
  const bool is_c_family = options.language == Language::c || options.language == Language::cxx;
  if (options.language == Language::hip) {
    add_hip_pass(recipe, toolchain, options);
    add_device_libraries(recipe, toolchain, options);
  } else if (!options.for_host) {
    recipe.add({fmt::format("--target={}", device_triple)}).add_slot("-mcpu=", Slot::target_id);
    add_version(recipe, options);
    add_device_libraries(recipe, toolchain, options);
    // A hidden kernel is dropped by the linker.
    if (is_c_family) recipe.add({"-ffreestanding", "-nostdlibinc", "-fvisibility=protected"});
    // Before LLVM 20, a call that holds a barrier or a vote could else be moved into a branch.
    if (is_c_family) recipe.add({"-fconvergent-functions"});
    if (options.language == Language::cxx) recipe.add({"-fno-exceptions", "-fno-rtti"});
  } else if (!toolchain.hip.problem) {
    recipe.add(toolchain.hip.flags).add({"-D__HIP_PLATFORM_AMD__"});
  }
  if (options.for_host && !options.verbatim) recipe.add({"-fPIC"});
  if (options.versionless)
    recipe.add({"-Xclang", "-mcode-object-version=none"}, options.origins.code_object_version);
  if (!options.standard.empty())
    recipe.add({standard_flag(toolchain, options)}, options.origins.standard);
  if (!options.optimize.empty()) recipe.add({"-O" + options.optimize}, options.origins.optimize);
  if (options.debug) recipe.add({"-g"}, options.origins.debug);
  if (!options.verbatim) {
    recipe.add({"-ffile-compilation-dir=."});
    for (const std::string& map : options.prefix_maps) recipe.add({"-ffile-prefix-map=" + map});
  }
  recipe.add_flags(options.flags);
  return recipe;
}

}  // namespace

std::string pass_folder(const std::string& target_id, bool for_host) {
  const std::string arch = replace_all(target_id, ":", "-");
  return !for_host ? arch : arch.empty() ? "host" : "host-" + arch;
}

Strings emit_flags(bool is_hip_device_pass, Emit emit) {
  // With -c the driver would go on to link.
  if (emit == Emit::object && is_hip_device_pass) return {"-S", "-Xclang", "-emit-obj"};
  Strings flags{"-c"};
  if (emit != Emit::object) flags.emplace_back("-emit-llvm");
  if (emit >= Emit::raw_bitcode) append(flags, {"-Xclang", "-disable-llvm-passes"});
  if (emit == Emit::front_end) append(flags, {"-Xclang", "-emit-llvm-uselists"});
  return flags;
}

bool has_no_headers(const CompileOptions& options) {
  return options.language == Language::ir ||
         (options.language == Language::assembly && !options.preprocess);
}

bool needs_header_scan(const CompileOptions& options) {
  return !has_no_headers(options) && (options.saves_temps || options.is_spirv);
}

Recipe compile(const Toolchain& toolchain, const CompileOptions& options, Emit emit) {
  Recipe recipe = describe_source(toolchain, options);
  recipe.makes = emit != Emit::object ? FileType::bitcode
                 : options.for_host   ? FileType::host_object
                                      : FileType::device_object;
  recipe.work = needs_header_scan(options) ? Work::open : Work::heavy;
  recipe.side_folder = options.side_folder;
  if (!options.fat_binary.empty()) {
    recipe.add({"-Xclang", "-fcuda-include-gpubinary", "-Xclang", options.fat_binary});
  }
  if (options.language == Language::hip) {
    recipe.add_slot("-cuid=", Slot::cuid);
    // Clang 19's driver drops the flag from a host-only pass.
    if (options.for_host) recipe.add({"-Xclang"}).add_slot("-cuid=", Slot::cuid);
    recipe.described = recipe.command.size();
  }
  for (const std::string& flag : options.front_end_flags)
    recipe.add({"-Xclang", flag}, from_driver);
  if (options.saves_temps) recipe.add({"-save-temps=obj"});
  const bool is_hip_device_pass = options.language == Language::hip && !options.for_host;
  // Only under -c does the driver name every side file after the output.
  if (!options.side_folder.empty() && is_hip_device_pass && emit == Emit::object &&
      toolchain.llvm_version[0] >= 17) {
    recipe.add_form({"-c", "-fhip-emit-relocatable"});
  } else {
    recipe.add_form(emit_flags(is_hip_device_pass, emit));
  }
  recipe.reads_inputs().writes_output();
  return recipe;
}

Recipe plain_compile(const Toolchain& toolchain, const CompileOptions& options) {
  return describe_source(toolchain, options).add({"-c"}).reads_inputs();
}

Recipe single_call(const Toolchain& toolchain, const CompileOptions& options,
                   const Strings& target_ids, bool with_host) {
  Recipe recipe = describe_source(toolchain, options);
  recipe.makes = with_host ? FileType::host_object : FileType::code_object;
  std::erase_if(recipe.command, [&](const Argument& argument) {
    return argument.slot == Slot::target_id ||
           (with_host &&
            has(Strings{"--cuda-device-only", "--no-gpu-bundle-output"}, argument.text));
  });
  // Ahead of the user's flags, as in a host pass.
  if (with_host && !options.verbatim) recipe.command.insert(recipe.command.begin() + 1, {"-fPIC"});
  for (const std::string& id : target_ids) recipe.add({"--offload-arch=" + id});
  return recipe.add_slot("-cuid=", Slot::cuid).add({"-c"}).reads_inputs().writes_output();
}

Recipe precompile(const Toolchain& toolchain, const CompileOptions& options) {
  Recipe recipe = describe_source(toolchain, options);
  recipe.title = "PCH";
  recipe.makes = FileType::precompiled_header;
  recipe.described = recipe.command.size();
  recipe.add_form({"-S", "-Xclang", "-emit-pch"}).writes_output();
  return recipe;
}

Recipe link_across_sources(const Toolchain& toolchain, const Strings& flags) {
  Recipe recipe = recipe_for(Tool::clang, "LINK", FileType::host_object, Work::open, toolchain);
  recipe.add({"--hip-link", "-fgpu-rdc", "-r", "-no-hip-rt", "-nogpulib", "-Qunused-arguments"});
  return recipe.add(flags).reads_inputs().writes_output();
}

}  // namespace kgen
