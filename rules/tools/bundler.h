// The steps that clang-offload-bundler runs.
#pragma once

#include <string>
#include <vector>

#include "rules/amdgpu/target_id.h"
#include "rules/tools/plain_call.h"
#include "rules/tools/recipe.h"

namespace kgen {

std::string_view triple_of(std::string_view id);
// What a bundle calls the code of a target ID, as in `hipv4-amdgcn-amd-amdhsa--gfx90a`.
std::string device_entry(std::string_view id, std::string_view kind = "hipv4");
// Nothing for the host's entry.
std::optional<TargetId> target_id_of_entry(std::string_view entry);

// The step's inputs are the code objects of `ids`, in order.
Recipe bundle(const Toolchain& toolchain, const Strings& ids, const PlainCall& call);
Recipe unbundle(const Toolchain& toolchain);
// The device entries of an existing bundle. Throws a Failure when the bundler cannot read it.
std::vector<TargetId> list_bundle(const Toolchain& toolchain, const std::string& path);
std::string read_bundle_entry(const Toolchain& toolchain, const std::string& path,
                              const TargetId& id);

// Format 1 crashes the first runtime that reads compressed bundles.
inline constexpr int oldest_readable_format = 2;
// Nothing for a bundle that is not compressed.
inline std::optional<int> compressed_format_of(std::string_view bytes) {
  return bytes.starts_with("CCOB") && bytes.size() > 4 ? std::optional<int>(bytes[4])
                                                       : std::nullopt;
}
bool compresses(const PlainCall& call);

// By its first bytes.
inline bool is_bundle(std::string_view bytes) {
  return bytes.starts_with("__CLANG_OFFLOAD_BUNDLE__") || bytes.starts_with("CCOB");
}

}  // namespace kgen
