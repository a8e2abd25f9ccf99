#include "rules/toolchain/cache.h"

#include <filesystem>

#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/state_file.h"
#include "rules/toolchain/probe_log.h"

namespace kgen {

// A structured binding stops compiling when its struct gains a field, so none can be forgotten.
void serialize(auto& members, Problem& value) {
  auto& [message, hint] = value;
  members(message, hint);
}

void serialize(auto& members, Program& value) {
  auto& [path, problem, identity, release] = value;
  members(path, problem, identity, release);
}

void serialize(auto& members, Chip& value) {
  auto& [name, features, has_library] = value;
  members(name, features, has_library);
}

void serialize(auto& members, DeviceLibraries& value) {
  auto& [folder, problem, flags, versions, identity] = value;
  members(folder, problem, flags, versions, identity);
}

void serialize(auto& members, HipSdk& value) {
  auto& [root, problem, version, flags, runtime, runtime_problem] = value;
  members(root, problem, version, flags, runtime, runtime_problem);
}

void serialize(auto& members, Toolchain& value) {
  auto& [programs, root, version, triple, chips, versions, default_version, libraries, hip,
         project_flags, include_dirs, configured_flag, arguments, reasons, observations,
         conclusive] = value;
  members(programs, root, version, triple, chips, versions, default_version, libraries, hip,
          project_flags, include_dirs, configured_flag, arguments, reasons, observations,
          conclusive);
}

namespace {

// Raise the number when Toolchain's fields, or what a probe concludes, change.
constexpr std::string_view toolchain_mark = "toolchain 8, kgen " KGEN_VERSION;

std::string file_of(const std::string& folder, Hash key) {
  return join_path(folder, "toolchain-" + to_hex(hash_of(toolchain_mark, key)));
}

// Damage that still decodes would reach every project of the user, so a checksum ends the file.
std::string with_checksum(const std::string& bytes) { return bytes + to_hex(hash_of(bytes)); }

std::optional<Toolchain> read_toolchain(const std::string& path) {
  const std::string file = try_read_file(path).value_or("");
  const std::string bytes = file.substr(0, file.size() - to_hex(0).size());
  if (with_checksum(bytes) != file) return std::nullopt;
  return decode_state<Toolchain>(toolchain_mark, bytes);
}

}  // namespace

std::optional<Toolchain> load_toolchain(const Strings& folders, Hash key) {
  for (const std::string& folder : folders) {
    std::optional<Toolchain> toolchain = read_toolchain(file_of(folder, key));
    if (toolchain && std::ranges::all_of(toolchain->observations, still_holds)) return toolchain;
  }
  return std::nullopt;
}

void store_toolchain(const Strings& folders, Hash key, const Toolchain& toolchain) {
  const std::string bytes = with_checksum(encode_state(toolchain_mark, toolchain));
  for (const std::string& folder : folders) {
    try {
      write_if_changed(file_of(folder, key), bytes);
    } catch (const Failure&) {
      // A read-only home folder costs only time.
      continue;
    }
  }
}

void forget_toolchain(const Strings& folders, Hash key) {
  for (const std::string& folder : folders) {
    std::error_code absent_or_read_only;
    std::filesystem::remove(file_of(folder, key), absent_or_read_only);
  }
}

}  // namespace kgen
