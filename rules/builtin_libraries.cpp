#include "rules/builtin_libraries.h"

#include <fmt/format.h>

#include "rules/system/files.h"
#include "rules/system/paths.h"

namespace kgen {

Strings builtin_libraries(const DeviceLibraries& libraries, const TargetId& id,
                          int code_object_version, const Strings& flags) {
  const auto state = [](bool on) { return on ? "on" : "off"; };
  const bool is_wave64 = !id.chip.starts_with("gfx1") || has(flags, "-mwavefrontsize64");
  const bool is_fast = has(flags, "-ffast-math");
  const Strings names{"ocml",
                      "ockl",
                      "oclc_daz_opt_off",
                      "oclc_correctly_rounded_sqrt_on",
                      fmt::format("oclc_unsafe_math_{}", state(is_fast)),
                      fmt::format("oclc_finite_only_{}", state(is_fast)),
                      fmt::format("oclc_wavefrontsize64_{}", state(is_wave64)),
                      "oclc_isa_version_" + id.chip.substr(3),
                      fmt::format("oclc_abi_version_{}00", code_object_version)};
  // Releases differ in which controls they have, and in the files' extension.
  Strings paths;
  for (const std::string& name : names) {
    for (const char* extension : {".bc", ".amdgcn.bc"}) {
      const std::string path = join_path(libraries.folder, name + extension);
      if (is_file(path)) paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace kgen
