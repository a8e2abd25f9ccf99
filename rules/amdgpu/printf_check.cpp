#include "rules/amdgpu/printf_check.h"

#include <map>

#include "rules/amdgpu/elf.h"

namespace kgen {

Failure unexpanded_printf() {
  return Failure("OpenCL's printf does not work with this compiler and these device libraries",
                 "add the flags [-Xclang, -mlink-builtin-bitcode-postopt], or remove the call");
}

void check_printf(const std::string& bytes, const CodeObject& object, bool has_opencl) {
  if (object.printf_tables.size() > 1) {
    throw Failure("several sources call printf, and the runtime reads only the formats of one",
                  "keep printf to one source, or for HIP set 'rdc: true' on the target");
  }
  std::map<std::string, std::string> by_id;
  for (const std::string& format :
       object.printf_tables.empty() ? Strings() : object.printf_tables[0]) {
    // HIP's have the ID 0, and are told apart by a hash.
    const std::string id = format.substr(0, format.find(':'));
    if (id != "0" && by_id.emplace(id, format).first->second != format) {
      throw Failure("several OpenCL sources call printf, and their formats get the same ID",
                    "keep printf to one source of a code object");
    }
  }
  // The library's own printf stays only where no call was expanded, and it prints nothing.
  if (has_opencl && std::ranges::count(ElfFile(bytes).symbols(), "printf", &ElfSymbol::name) != 0) {
    throw unexpanded_printf();
  }
}

}  // namespace kgen
