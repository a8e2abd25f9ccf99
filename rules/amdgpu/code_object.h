// What an AMDGPU code object says about itself and its kernels.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/amdgpu/target_id.h"
#include "rules/base/text.h"

namespace kgen {

struct Kernel {
  // Mangled.
  std::string name;
  // The symbol that a loader looks up: `NAME.kd`.
  std::string descriptor;
  // What a wave is given, with room for the AGPRs.
  long long vgprs = 0;
  long long agprs = 0;
  long long sgprs = 0;
  // Bytes for each workgroup, without what a launch adds.
  long long lds = 0;
  // Bytes for each work-item, without a dynamic stack.
  long long scratch = 0;
  // Of VGPRs and SGPRs together.
  long long spills = 0;
  // Bytes, without the functions that it calls; unknown once its symbol is stripped.
  std::optional<long long> code_size;
  long long wavefront_size = 0;
  long long max_workgroup_size = 0;
  // From gfx10 on: a workgroup stays on one compute unit and not on a pair (`-mcumode`).
  bool cu_mode = false;
  // All that the metadata says of it, arguments included, as MessagePack.
  std::string metadata;
};

struct CodeObject {
  // Nothing without metadata, as in assembly that declares none.
  std::optional<TargetId> target;
  int version = 0;
  // As the metadata lists them, which may include a kernel that the linker dropped.
  std::vector<Kernel> kernels;
  // The formats of printf, each after its ID, for each note that has any.
  std::vector<Strings> printf_tables;
};

// Takes a linked or relocatable file of version 4 or later; throws a Failure for anything else.
CodeObject read_code_object(std::string_view bytes);

// `name` itself unless it is a mangled C++ name.
std::string demangle(const std::string& name);

}  // namespace kgen
