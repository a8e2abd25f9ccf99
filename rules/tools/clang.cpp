#include "rules/tools/clang.h"

#include <fmt/format.h>

#include "rules/amdgpu/target_id.h"
#include "rules/base/paths.h"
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

void add_device_target(Recipe& recipe, int code_object_version) {
  recipe.add({fmt::format("--target={}", device_triple)}).add("-mcpu=", Slot::target_id);
  recipe.add({fmt::format("-mcode-object-version={}", code_object_version)});
}

void add_hip_pass(Recipe& recipe, const Toolchain& toolchain, const CompileOptions& options) {
  recipe.reads_hip_headers = true;
  recipe.add(toolchain.hip.flags);
  if (options.for_host) {
    recipe.add({"--cuda-host-only"});
  } else {
    recipe.add({"--cuda-device-only", "--no-gpu-bundle-output"})
        .add("--offload-arch=", Slot::target_id);
    recipe.add({fmt::format("-mcode-object-version={}", options.code_object_version)});
  }
  if (options.rdc) recipe.add({"-fgpu-rdc"});
}

void add_device_libraries(Recipe& recipe, const Toolchain& toolchain,
                          const CompileOptions& options) {
  recipe.reads_device_libraries = options.device_libs;
  if (options.device_libs && options.builtin_libraries.empty()) {
    recipe.add(toolchain.device_libraries.flags);
    return;
  }
  recipe.add({"-nogpulib"});
  for (const std::string& library : options.builtin_libraries) {
    recipe.add({"-Xclang", "-mlink-builtin-bitcode", "-Xclang", library});
  }
}

// All that decides what the source means.
Recipe describe_source(const Toolchain& toolchain, const CompileOptions& options) {
  Recipe recipe = recipe_for(Tool::clang, title_of(options), toolchain);
  // One pass of a HIP compile leaves the other's flags unused, and assembly nearly all.
  recipe.add({"-x", driver_language(options), "-Qunused-arguments"});
  const bool is_c_family = options.language == Language::c || options.language == Language::cxx;
  if (options.language == Language::hip) {
    add_hip_pass(recipe, toolchain, options);
    add_device_libraries(recipe, toolchain, options);
  } else if (!options.for_host) {
    add_device_target(recipe, options.code_object_version);
    add_device_libraries(recipe, toolchain, options);
    // A hidden kernel is dropped by the linker.
    if (is_c_family) recipe.add({"-ffreestanding", "-nostdlibinc", "-fvisibility=protected"});
    // Before LLVM 20, a call that holds a barrier or a vote could else be moved into a branch.
    if (is_c_family) recipe.add({"-fconvergent-functions"});
    if (options.language == Language::cxx) recipe.add({"-fno-exceptions", "-fno-rtti"});
  } else if (!toolchain.hip.problem) {
    recipe.add(toolchain.hip.flags).add({"-D__HIP_PLATFORM_AMD__"});
  }
  if (options.for_host) recipe.add({"-fPIC"});
  if (options.versionless) recipe.add({"-Xclang", "-mcode-object-version=none"});
  if (!options.standard.empty()) recipe.add({standard_flag(toolchain, options)});
  recipe.add({"-O" + options.optimize});
  if (options.debug) recipe.add({"-g"});
  recipe.add({"-ffile-compilation-dir=."});
  for (const std::string& map : options.prefix_maps) recipe.add({"-ffile-prefix-map=" + map});
  recipe.add(options.flags);
  return recipe;
}

// For `source_command`: the arguments so far give the source its meaning, and choose no output.
void end_description(Recipe& recipe) {
  recipe.options.push_back(fmt::format("describes={}", recipe.command.size()));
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

Recipe compile(const Toolchain& toolchain, const CompileOptions& options, Emit emit) {
  Recipe recipe = describe_source(toolchain, options);
  recipe.action = "compile";
  const bool has_no_headers = options.language == Language::ir ||
                              (options.language == Language::assembly && !options.preprocess);
  if (has_no_headers) recipe.options.emplace_back("headers=none");
  if (options.language == Language::ir) {
    recipe.options.push_back(fmt::format("foreign-ir={}", options.code_object_version));
  }
  if (options.language == Language::hip) {
    recipe.add("-cuid=", Slot::cuid);
    // Clang 19's driver drops the flag from a host-only pass.
    if (options.for_host) recipe.add({"-Xclang"}).add("-cuid=", Slot::cuid);
    end_description(recipe);
  }
  if (!options.fat_binary.empty()) {
    recipe.add({"-Xclang", "-fcuda-include-gpubinary", "-Xclang", options.fat_binary});
  }
  for (const std::string& folder : options.implied_folders)
    recipe.options.push_back("searches=" + folder);
  for (const std::string& flag : options.front_end_flags) recipe.add({"-Xclang", flag});
  if (!options.side_folder.empty()) {
    append(recipe.options,
           {"side-files=" + options.side_folder, options.for_host ? "pass=host" : "pass=device"});
  }
  // Several jobs would overwrite one list of headers, and SPIR-V would record the list's name.
  if (!has_no_headers && (options.saves_temps || options.is_spirv))
    recipe.options.emplace_back("headers=scan");
  if (options.saves_temps) recipe.add({"-save-temps=obj"});
  const bool is_hip_device_pass = options.language == Language::hip && !options.for_host;
  // Only under -c does the driver name every side file after the output.
  if (!options.side_folder.empty() && is_hip_device_pass && emit == Emit::object &&
      toolchain.llvm_version[0] >= 17) {
    recipe.add({"-c", "-fhip-emit-relocatable"});
  } else {
    recipe.add(emit_flags(is_hip_device_pass, emit));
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
  std::erase_if(recipe.command, [&](const Argument& argument) {
    return argument.slot == Slot::target_id ||
           (with_host &&
            has(Strings{"--cuda-device-only", "--no-gpu-bundle-output"}, argument.text));
  });
  // Ahead of the user's flags, as in a host pass.
  if (with_host) recipe.command.insert(recipe.command.begin() + 1, {"-fPIC"});
  for (const std::string& id : target_ids) recipe.add({"--offload-arch=" + id});
  return recipe.add("-cuid=", Slot::cuid).add({"-c"}).reads_inputs().writes_output();
}

Recipe precompile(const Toolchain& toolchain, const CompileOptions& options) {
  Recipe recipe = describe_source(toolchain, options);
  recipe.action = "precompile";
  recipe.title = "PCH";
  end_description(recipe);
  recipe.add({"-S", "-Xclang", "-emit-pch"}).writes_output();
  return recipe;
}

Recipe link_across_sources(const Toolchain& toolchain, const Strings& flags) {
  Recipe recipe = recipe_for(Tool::clang, "LINK", toolchain);
  recipe.add({"--hip-link", "-fgpu-rdc", "-r", "-no-hip-rt", "-nogpulib", "-Qunused-arguments"});
  return recipe.add(flags).reads_inputs().writes_output();
}

Recipe link_program(const Toolchain& toolchain, const Strings& compile_flags, const Strings& flags,
                    const std::string& runtime) {
  Recipe recipe = recipe_for(Tool::clang, "LINK", toolchain);
  recipe.tools.push_back(Tool::lld);
  recipe.options.emplace_back("dependency-flag=-Xlinker");
  const auto picks_linker = [](const std::string& flag) {
    return flag.starts_with("-fuse-ld=") || flag.starts_with("--ld-path=");
  };
  recipe.add({"--driver-mode=g++"}).add(compile_flags);
  if (std::ranges::none_of(flags, picks_linker)) {
    recipe.add({"-fuse-ld=lld", "--ld-path=" + toolchain.path(Tool::lld)});
  }
  recipe.reads_inputs().writes_output().add(flags);
  if (runtime.empty()) return recipe;
  // A program that calls none of it, such as a generator, should start without it.
  recipe.add({"-Wl,--push-state,--as-needed", runtime, "-Wl,--pop-state"});
  const std::string folder(parent_of(runtime));
  if (!folder.starts_with("/usr/lib")) recipe.add({"-Xlinker", "-rpath", "-Xlinker", folder});
  return recipe;
}

}  // namespace kgen
