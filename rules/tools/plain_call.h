// What one plain clang call would hand each of its tools, as the driver tells it. kgen's own steps
// take their arguments from here, so that a flag means to them what it means to clang.
#pragma once

#include "rules/tools/driver.h"
#include "rules/tools/language.h"

namespace kgen {

struct CallShape {
  Language language = Language::hip;
  // Empty for a host pass alone.
  std::string target_id;
  // Without defines, include folders and the like, which no later tool sees.
  Strings flags;
  int code_object_version = 0;
  // A call that also makes the host object may generate device code in another way.
  bool with_host = false;
  bool rdc = false;
  // Only then does the front end name the device libraries.
  bool device_libs = false;

  Hash hash() const;
};

// Each list is without the tool's inputs and output, and empty if the call does not run that tool.
struct PlainCall {
  // Why the driver refuses the call, if it does.
  std::string error;
  // The last `clang -cc1` of the pass, from the program's path on, without what only parsing needs.
  Strings compiler;
  // The first, whole, for the folders that it searches.
  Strings preprocessor;
  bool emits_bitcode = false;
  Strings device_libraries;
  // Whether a tool writes more than its output, such as a trace or a `.dwo` file.
  bool writes_side_files = false;
  bool saves_temps = false;
  // The driver leaves -ftime-trace out of a HIP device pass.
  bool traces_time = false;
  Strings linker;
  // For SPIR-V: the command that translates bitcode, with `{file}.bc` for its input.
  Strings translator;
  Strings bundler;
  // Of the bundle's entries, as in `hipv4` and `x86_64`.
  std::string entry_kind;
  std::string host_cpu;

  std::string triple() const;
  // The options behind `-mllvm`, and the level behind `-O`.
  Strings llvm_options() const;
  std::string optimisation_level() const;
  bool uses_new_driver() const { return has(compiler, "--offload-new-driver"); }
  // Whether the optimiser adds code, for a sanitizer or a profile.
  bool instruments() const;
};

// Those of `flags` that belong in a CallShape.
Strings flags_beyond_parsing(const Strings& flags);
PlainCall ask_plain_call(Driver& driver, const Toolchain& toolchain, const CallShape& shape);

// `arguments` with `{file}` filled in. With no `stem`, those that name a side file are left out.
Strings with_side_files(const Strings& arguments, const std::string& stem);

}  // namespace kgen
