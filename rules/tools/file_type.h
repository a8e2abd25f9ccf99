// What a step makes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kgen {

enum class FileType : std::uint8_t {
  other,
  device_object,
  host_object,
  bitcode,
  ir_text,
  code_object,
  spirv,
  bundle,
  archive,
  preprocessed,
  precompiled_header
};

// With its dot.
constexpr std::string_view extension_for(FileType type) {
  constexpr auto extensions = std::to_array<std::string_view>(
      {"", ".o", ".o", ".bc", ".ll", ".hsaco", ".spv", ".hipfb", ".a", ".ii", ".pch"});
  return extensions.at(static_cast<size_t>(type));
}

}  // namespace kgen
