// The kinds of input file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kgen {

enum class Language : std::uint8_t {
  hip,
  opencl,
  c,
  cxx,
  assembly,
  ir,
  // Prebuilt: a relocatable object or an archive, a loadable ELF file, an offload bundle.
  object,
  code_object,
  bundle,
  data
};

inline bool is_compiled(Language language) { return language <= Language::ir; }

// By extension, and for an existing binary file of an unclear extension by its first bytes.
Language language_of_file(const std::string& path);
// `name` is one of the values of the `language` setting.
Language language_named(std::string_view name);
std::string_view language_name(Language language);

bool is_standard(std::string_view standard);
bool standard_fits(std::string_view standard, Language language);

}  // namespace kgen
