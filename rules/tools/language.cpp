#include "rules/tools/language.h"

#include <array>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/text.h"
#include "rules/tools/bundler.h"

namespace kgen {
namespace {

struct LanguageInfo {
  std::string_view name;
  // Each between spaces.
  std::string_view extensions;
};

constexpr std::array<LanguageInfo, 10> languages{{{"hip", " .hip .cu "},
                                                  {"opencl", " .cl "},
                                                  {"c", " .c "},
                                                  {"c++", " .cpp .cc .cxx "},
                                                  {"asm", " .s .S "},
                                                  {"ir", " .ll .bc "},
                                                  {"object", " .o .a "},
                                                  {"code object", " .hsaco .co .so "},
                                                  {"bundle", " .hipfb .bundle .fatbin "},
                                                  {"data", ""}}};

bool starts_as_bundle(const std::string& path) {
  return path.starts_with('/') && is_bundle(read_start(path));
}

bool is_version(std::string_view standard, std::string_view prefixes, std::string_view versions) {
  const std::string word = lowercase(standard);
  return std::ranges::any_of(split(prefixes, " "), [&](const std::string& prefix) {
    return word.starts_with(prefix) && has(split(versions, " "), word.substr(prefix.size()));
  });
}

}  // namespace

Language language_of_file(const std::string& path) {
  const std::string extension = " " + std::string(extension_of(path)) + " ";
  size_t index = 0;
  while (index + 1 < languages.size() && !contains(languages.at(index).extensions, extension)) {
    ++index;
  }
  const auto language = static_cast<Language>(index);
  return !is_compiled(language) && starts_as_bundle(path) ? Language::bundle : language;
}

Language language_named(std::string_view name) {
  return static_cast<Language>(std::ranges::find(languages, name, &LanguageInfo::name) -
                               languages.begin());
}

std::string_view language_name(Language language) {
  return languages.at(static_cast<size_t>(language)).name;
}

bool standard_fits(std::string_view standard, Language language) {
  switch (language) {
    case Language::hip:
    case Language::cxx:
      return is_version(standard, "c++ gnu++", "98 03 11 14 17 20 2a 23 2b 26 2c 29 2d");
    case Language::c:
      return is_version(standard, "c gnu", "89 90 99 11 17 18 23 2x 2y");
    case Language::opencl:
      return is_version(standard, "cl", "1.0 1.1 1.2 2.0 3.0 c++ c++1.0 c++2021");
    default:
      return false;
  }
}

bool is_standard(std::string_view standard) {
  return standard_fits(standard, Language::cxx) || standard_fits(standard, Language::c) ||
         standard_fits(standard, Language::opencl);
}

}  // namespace kgen
