// kgen schema: the table of keys as a JSON Schema, as lenient about spelling as the reader is.
#include <fmt/format.h>

#include <cctype>
#include <map>

#include "generator/cli/commands.h"
#include "generator/project/scalars.h"
#include "generator/report/json_parts.h"

namespace kgen {
namespace {

using as_json::Members;
using as_json::object;

// JSON Schema's patterns have no switch for letter case.
std::string any_case(std::string_view word) {
  std::string pattern;
  for (const char letter : word) {
    if (std::islower(static_cast<unsigned char>(letter)) != 0) {
      pattern += fmt::format("[{}{}]", letter, static_cast<char>(std::toupper(letter)));
    } else {
      pattern += letter == '_' ? "[-_]" : letter == '+' ? "\\+" : std::string(1, letter);
    }
  }
  return pattern;
}

std::string any_of(const Strings& schemas) { return object({{"anyOf", as_json::array(schemas)}}); }

std::string text_like(const std::string& pattern) {
  return object({{"type", R"("string")"}, {"pattern", as_json::text(pattern)}});
}

std::string map_of(const std::string& value) {
  return object({{"type", R"(["object","null"])"}, {"additionalProperties", value}});
}

constexpr const char* scalar = R"({"type":["string","number","boolean"]})";

class SchemaWriter {
 public:
  std::string write() {
    Members members{{"$schema", R"("http://json-schema.org/draft-07/schema#")"},
                    {"title", R"("kgen.yaml")"}};
    append(members, block(places::file));
    members.emplace_back("definitions", object(Members(definitions_.begin(), definitions_.end())));
    return as_json::document(members);
  }

 private:
  static std::string reference(std::string_view name) {
    return object({{"$ref", as_json::text(fmt::format("#/definitions/{}", name))}});
  }

  Members block(Places place) {
    Members properties;
    for (const KeyInfo& key : key_table) {
      if ((key.places & place) == 0) continue;
      const std::string name(key.name);
      // Blocks nest, so the name is taken before its schema is made.
      if (definitions_.emplace(name, "").second) {
        const std::string value = value_of(key);
        definitions_[name] = object(
            {{"description", as_json::text(key.meaning)}, {"allOf", as_json::array({value})}});
      }
      properties.emplace_back(name, reference(name));
    }
    const bool is_file = place == places::file;
    Members members{{"type", is_file ? R"("object")" : R"(["object","null"])"},
                    {"properties", object(properties)},
                    {"additionalProperties", "false"}};
    if (is_file) members.emplace_back("patternProperties", R"json({"^(x-|\\.)":{}})json");
    if (place == places::target) members.emplace_back("required", R"(["kind"])");
    return members;
  }

  // A single item stands for a list, and an alias may put a list into a list.
  std::string list_of(const std::string& name, const std::string& item) {
    definitions_[name] =
        any_of({item, object({{"type", R"(["array","null"])"}, {"items", reference(name)}})});
    return reference(name);
  }

  std::string inner_block(const KeyInfo& key) {
    const std::string map = object(block(key.inner));
    if (key.shorthand.empty()) return map;
    return any_of({key.inner == places::option ? reference("list-of-text") : scalar, map});
  }

  // `exact` is what editors offer. A value with a variable is checked once that is filled in.
  static std::string words(const KeyInfo& key, Strings exact, const Strings& spellings,
                           std::string_view prefix) {
    Strings patterns;
    for (const std::string& word : spellings) {
      patterns.push_back(any_case(word));
      if (parse_integer(word)) exact.push_back(word);
    }
    Strings forms{object({{"enum", as_json::array(exact)}}),
                  text_like(fmt::format("^ *{}({}) *$", prefix, join(patterns, "|")))};
    if (takes_variables({.key = Key(key), .place = key.places})) forms.push_back(text_like("\\$"));
    return any_of(forms);
  }

  static std::string choice(const KeyInfo& key) {
    Strings spellings = split(key.choices, " ");
    Strings exact;
    for (const std::string& word : spellings) {
      if (!parse_integer(word)) exact.push_back(as_json::text(word));
    }
    if (key.name == "language") append(spellings, {"cpp", "cxx"});
    return words(key, exact, spellings,
                 key.name == "optimize"              ? "-?[oO]?"
                 : key.name == "code_object_version" ? "[vV]?"
                                                     : "");
  }

  static std::string numbers(const KeyInfo& key) {
    Members members{{"type", R"(["object","null"])"},
                    {"additionalProperties",
                     any_of({R"({"type":"integer","minimum":0})", text_like("^[0-9]+$|\\$")})}};
    if (!key.choices.empty()) {
      members.emplace_back("propertyNames",
                           object({{"enum", as_json::texts(split(key.choices, " "))}}));
    }
    return object(members);
  }

  std::string value_of(const KeyInfo& key) {
    std::string texts = list_of("list-of-text", scalar);
    switch (key.shape) {
      case Shape::text:
        return scalar;
      case Shape::boolean:
        return words(key, {"true", "false"}, split("true false yes no on off 1 0", " "), "");
      case Shape::choice:
        return choice(key);
      case Shape::text_or_list:
      case Shape::texts:
      case Shape::paths:
      case Shape::arguments:
      case Shape::archs:
        break;
      case Shape::defines:
        return list_of("list-of-defines",
                       any_of({scalar, map_of(any_of({scalar, R"({"type":"null"})"}))}));
      case Shape::text_map:
        return map_of(scalar);
      case Shape::number_map:
        return numbers(key);
      case Shape::list_map:
        return map_of(texts);
      case Shape::matrix:
        return object(
            {{"type", R"(["object","null"])"},
             {"properties", object({{"exclude", list_of("list-of-exclusions", map_of(texts))}})},
             {"additionalProperties", texts}});
      case Shape::block:
        return inner_block(key);
      case Shape::block_list:
        return list_of(fmt::format("list-of-{}", key.name), inner_block(key));
      case Shape::named_blocks:
        return map_of(inner_block(key));
    }
    return texts;
  }

  std::map<std::string, std::string> definitions_;
};

}  // namespace

void command_schema(const Options& /*options*/) { fmt::print("{}", SchemaWriter().write()); }

}  // namespace kgen
