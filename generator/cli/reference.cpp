// kgen reference: the table of keys as docs/reference.md.
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/project/keys.h"

namespace kgen {
namespace {

constexpr std::string_view introduction = R"(# Reference: the keys of kgen.yaml

<!-- Generated from generator/project/keys.h by `kgen reference > docs/reference.md`. -->

A single value is accepted wherever a list is. A switch takes `true`, `yes`, `on` or `1`, or their
opposites. Paths are relative to the file that holds them. An unknown key is an error, and so is a
key that has no effect on its target's kind. Top-level keys that start with `x-` or `.` are ignored,
and can hold YAML anchors. `kgen schema` prints these keys as a JSON Schema.

[The project file](projects.md) explains the kinds, pipelines and variables, and
[Libraries](libraries.md) the keys for linking and installing. The *host kinds* are host_object,
static_library, shared_library and executable. The *compiled kinds* are those, and code_object,
bitcode and bundle.
)";

struct KeySection {
  std::string_view heading;
  std::string_view lead;
  bool (*holds)(const KeyInfo&);
};

// A key is listed in the first section that holds it.
constexpr auto key_sections = std::to_array<KeySection>(
    {{"Top level", "", [](const KeyInfo& key) { return (key.places & places::file) != 0; }},
     {"Settings",
      "Settings stand in `defaults`, a target, a `when` block, a source entry or a variant, and\n"
      "apply in that order. Lists append, and single values replace.\n\n",
      [](const KeyInfo& key) {
        return (key.places & places::setting) == places::setting || key.places == places::variant;
      }},
     {"Settings of a whole target",
      "These are settings too, but cannot stand in a source entry.\n\n",
      [](const KeyInfo& key) { return key.places == places::target_setting; }},
     {"Targets", "",
      [](const KeyInfo& key) {
        return (key.places & places::target) != 0 && key.kinds != kinds::llvm;
      }},
     {"Targets of kind llvm_toolchain", "",
      [](const KeyInfo& key) { return (key.places & places::target) != 0; }},
     {"Inside other keys", "", [](const KeyInfo&) { return true; }}});

std::string code_words(std::string_view words) {
  return "`" + replace_all(words, " ", "`, `") + "`";
}

std::string value_text(const KeyInfo& key) {
  switch (key.shape) {
    case Shape::text:
      return "text";
    case Shape::text_or_list:
      return "text or list";
    case Shape::boolean:
      return "switch";
    case Shape::choice:
      return code_words(key.choices);
    case Shape::paths:
      return "paths";
    case Shape::defines:
      return "list or map";
    case Shape::texts:
    case Shape::arguments:
    case Shape::archs:
    case Shape::block_list:
      return "list";
    case Shape::list_map:
    case Shape::matrix:
      return "map of lists";
    case Shape::text_map:
    case Shape::number_map:
    case Shape::block:
    case Shape::named_blocks:
      break;
  }
  return key.choices.empty() ? "map" : "map of " + code_words(key.choices);
}

std::string scope_text(const KeyInfo& key) {
  if ((key.places & places::file) != 0) {
    return (key.places & places::import) != 0 ? "any file" : "the main file";
  }
  const auto* outer = std::ranges::find(key_table, key.places, &KeyInfo::inner);
  if (key.places != places::target && outer != key_table.end()) return code_words(outer->name);
  if (key.kinds == kinds::any) return "all kinds";
  if (key.kinds == kinds::compiled) return "compiled kinds";
  if (key.kinds == kinds::linked) return "compiled kinds but bitcode";
  if (key.kinds == kinds::host) return "host kinds";
  Strings with;
  Strings without;
  const Strings names = split(kind_choices, " ");
  for (size_t index = 0; index < names.size(); ++index) {
    (is_among(static_cast<Kind>(index), key.kinds) ? with : without).push_back(names[index]);
  }
  return with.size() > without.size() ? "all but " + join(without, ", ") : join(with, ", ");
}

}  // namespace

void command_reference(const Options& /*options*/) {
  fmt::print("{}", introduction);
  for (const KeySection& section : key_sections) {
    fmt::print("\n## {}\n\n{}| Key | Value | For | Meaning |\n|---|---|---|---|\n", section.heading,
               section.lead);
    for (const KeyInfo& key : key_table) {
      const auto holds = [&](const KeySection& other) { return other.holds(key); };
      if (&*std::ranges::find_if(key_sections, holds) != &section) continue;
      fmt::print("| `{}` | {} | {} | {} |\n", key.name, value_text(key), scope_text(key),
                 replace_all(key.meaning, "|", "\\|"));
    }
  }
}

}  // namespace kgen
