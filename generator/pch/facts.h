// Precompiled headers in the build folder, and what is known of each.
#pragma once

#include <optional>
#include <string>

#include <set>
#include "generator/build_dir/layout.h"
#include "rules/base/hash.h"

namespace kgen {

// Each has a folder of its own.
std::string precompiled_path(const Layout& layout, Hash id);

// The header that a compile should try. "" when the plan has none, or Ninja has not been told to
// bring it up to date.
std::string planned_precompiled(const Layout& layout, const std::string& output);

// A define or an include folder: a compile may have one that its precompiled header lacks, as long
// as the header cannot tell.
inline bool is_floating_flag(std::string_view flag) {
  return flag.starts_with("-D") || flag.starts_with("-I");
}
// "" for a flag that is no define.
std::string defined_name(const std::string& flag);
Strings floating_flags(const Strings& command);

struct PrecompiledFacts {
  std::string path;
  std::string parent;
  // With those of the parents.
  Strings headers;
  // The floating flags that it was built with.
  Strings flags;
  // Why no source may use it, if so.
  std::string obstacle;
  bool is_toolchain_only = false;
  // It holds only the standard library and HIP's runtime, and so needed no witness.
  bool is_runtime = false;
  // Under -Wunused-private-field: a source that defines something of these names must not use it.
  std::set<std::string> private_access;
  // While it waits for an edit of its only source: the hash of that source.
  Hash unedited_source = 0;

  void serialize(auto& members) {
    members(parent, headers, flags, obstacle, is_toolchain_only, is_runtime, private_access,
            unedited_source);
  }
  void save() const;
  static std::optional<PrecompiledFacts> load(const std::string& path);
  static std::string file_for(const std::string& path) { return path + ".facts"; }
};

}  // namespace kgen
