#include "generator/project/source_language.h"

#include "rules/base/paths.h"

namespace kgen {
namespace {

bool names_assembly(const Value& language) {
  return language.text == "asm" || language.text == "host_asm";
}

// Outside a source entry, `language` is for text files, and one setting for assembly can stand
// beside one for the rest.
bool applies(const Value& language, const std::string& path, Language by_extension, Kind kind) {
  if (language.place == places::source) return true;
  if (language.text == "host_asm" && !is_among(kind, kinds::host)) return false;
  if (by_extension == Language::data) return true;
  return is_compiled(by_extension) && extension_of(path) != ".bc" &&
         names_assembly(language) == (by_extension == Language::assembly);
}

}  // namespace

void choose_language(Source& source, Kind kind) {
  if (!is_among(kind, kinds::compiled)) return;
  const Language by_extension = source.language = language_of_file(source.path);
  for (const Value& chosen : source.settings->each("language")) {
    if (!applies(chosen, source.path, by_extension, kind)) continue;
    source.language = names_assembly(chosen) ? Language::assembly : language_named(chosen.text);
    source.assembly_for = chosen.text == "host_asm" ? AssemblyFor::host
                          : chosen.text == "asm"    ? AssemblyFor::device
                                                    : AssemblyFor::unsaid;
  }
}

}  // namespace kgen
