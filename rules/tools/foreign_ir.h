// What IR that kgen did not compile was made for. No LLVM tool would check it.
#pragma once

#include <string>

#include "rules/amdgpu/target_id.h"
#include "rules/toolchain/toolchain.h"

namespace kgen {

struct ForeignIr {
  // Those that its functions name.
  Strings chips;
  // The chip that its triple names, or the generic target whose chips it may be built for.
  std::string triple_target;
  // As IR spells them: 500 for version 5.
  Strings code_object_versions;

  // Takes text or bitcode. Throws a Failure when clang cannot read it.
  static ForeignIr read(const std::string& clang, const std::string& path);
  // Throws a Failure that calls the file `name`.
  void require(const std::string& name, const TargetId& id, int code_object_version) const;
};

}  // namespace kgen
