#include "rules/toolchain/cache.h"

#include <filesystem>
#include <type_traits>

#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/toolchain/probe_log.h"

namespace kgen {
namespace {

// Raise the number when Toolchain's fields, or what a probe concludes, change.
constexpr std::string_view format = "toolchain 7, kgen " KGEN_VERSION;

// A structured binding stops compiling when its struct gains a field, so none can be forgotten.
void fields(auto& stream, Problem& value) {
  auto& [message, hint] = value;
  stream(message, hint);
}

void fields(auto& stream, Program& value) {
  auto& [path, problem, identity, release] = value;
  stream(path, problem, identity, release);
}

void fields(auto& stream, Chip& value) {
  auto& [name, features, has_library] = value;
  stream(name, features, has_library);
}

void fields(auto& stream, DeviceLibraries& value) {
  auto& [folder, problem, flags, versions, identity] = value;
  stream(folder, problem, flags, versions, identity);
}

void fields(auto& stream, HipSdk& value) {
  auto& [root, problem, version, flags, runtime, runtime_problem] = value;
  stream(root, problem, version, flags, runtime, runtime_problem);
}

void fields(auto& stream, Observation& value) {
  auto& [path, pattern, fingerprint] = value;
  stream(path, pattern, fingerprint);
}

void fields(auto& stream, Toolchain& value) {
  auto& [programs, root, version, triple, chips, versions, default_version, libraries, hip,
         project_flags, include_dirs, configured_flag, arguments, reasons, observations,
         conclusive] = value;
  stream(programs, root, version, triple, chips, versions, default_version, libraries, hip,
         project_flags, include_dirs, configured_flag, arguments, reasons, observations,
         conclusive);
}

// Walks a value in the same order for writing and for reading; `copy` moves the bytes either way.
template <typename Copy>
struct Stream {
  Copy copy;

  void operator()(auto&... values) { (transfer(values), ...); }

  template <typename Value>
  void transfer(Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      copy(reinterpret_cast<char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      bool present = value.has_value();
      transfer(present);
      if (present) transfer(value ? *value : value.emplace());
    } else if constexpr (requires { value.size(); }) {
      size_t size = value.size();
      transfer(size);
      if constexpr (requires { value.resize(size); }) value.resize(size);
      if constexpr (std::is_same_v<Value, std::string>) {
        copy(value.data(), size);
      } else {
        for (auto& item : value) transfer(item);
      }
    } else {
      fields(*this, value);
    }
  }
};

template <typename Copy>
void transfer(Toolchain& toolchain, Copy copy) {
  Stream<Copy>{copy}(toolchain);
}

std::string file_of(const std::string& folder, Hash key) {
  return join_path(folder, "toolchain-" + to_hex(hash_of(format, key)));
}

std::string checksum_of(std::string_view bytes) { return to_hex(hash_of(bytes, hash_of(format))); }

std::optional<Toolchain> decode(std::string_view bytes) {
  const size_t checksum_size = checksum_of({}).size();
  if (bytes.size() < checksum_size ||
      !bytes.starts_with(checksum_of(bytes.substr(checksum_size)))) {
    return std::nullopt;
  }
  bytes.remove_prefix(checksum_size);
  Toolchain toolchain;
  transfer(toolchain,
           [&](char* data, size_t size) { bytes.remove_prefix(bytes.copy(data, size)); });
  return toolchain;
}

}  // namespace

std::optional<Toolchain> load_toolchain(const Strings& folders, Hash key) {
  for (const std::string& folder : folders) {
    std::optional<Toolchain> toolchain = decode(try_read_file(file_of(folder, key)).value_or(""));
    if (toolchain && std::ranges::all_of(toolchain->observations, still_holds)) return toolchain;
  }
  return std::nullopt;
}

void store_toolchain(const Strings& folders, Hash key, Toolchain toolchain) {
  std::string bytes;
  transfer(toolchain, [&](const char* data, size_t size) { bytes.append(data, size); });
  bytes.insert(0, checksum_of(bytes));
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
