// kgen schema: the table of keys as a JSON Schema, as lenient about spelling as the reader is.
#include <fmt/format.h>

#include <cctype>
#include <map>

#include "generator/cli/commands.h"
#include "generator/project/scalars.h"
#include "generator/report/json.h"

namespace kgen {
namespace {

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

Json any_of(const std::vector<Json>& schemas) { return {{"anyOf", schemas}}; }

Json text_like(const std::string& pattern) { return {{"type", "string"}, {"pattern", pattern}}; }

Json of_type(const Strings& types) { return {{"type", types}}; }

Json map_of(const Json& value) {
  return {{"type", Strings{"object", "null"}}, {"additionalProperties", value}};
}

Json any_scalar() { return of_type({"string", "number", "boolean"}); }

class SchemaWriter {
 public:
  std::string write() {
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "kgen.yaml"}};
    schema.update(block(places::file));
    schema["definitions"] = definitions_;
    return json_document(schema);
  }

 private:
  static Json reference(std::string_view name) {
    return {{"$ref", fmt::format("#/definitions/{}", name)}};
  }

  Json block(Places place) {
    Json properties = Json::object();
    for (const KeyInfo& key : key_table) {
      if ((key.places & place) == 0) continue;
      const std::string name(key.name);
      // Blocks nest, so the name is taken before its schema is made.
      if (definitions_.try_emplace(name).second) {
        const Json value = value_of(key);
        definitions_[name] = {{"description", key.meaning}, {"allOf", Json::array({value})}};
      }
      properties[name] = reference(name);
    }
    const bool is_file = place == places::file;
    Json schema{{"type", is_file ? Json("object") : Json(Strings{"object", "null"})},
                {"properties", std::move(properties)},
                {"additionalProperties", false}};
    if (is_file) schema["patternProperties"]["^(x-|\\.)"] = Json::object();
    if (place == places::target) schema["required"] = Strings{"kind"};
    return schema;
  }

  // A single item stands for a list, and an alias may put a list into a list.
  Json list_of(const std::string& name, const Json& item) {
    Json list = of_type({"array", "null"});
    list["items"] = reference(name);
    definitions_[name] = any_of({item, list});
    return reference(name);
  }

  Json inner_block(const KeyInfo& key) {
    Json map = block(key.inner);
    if (key.shorthand.empty()) return map;
    return any_of({key.inner == places::option ? reference("list-of-text") : any_scalar(), map});
  }

  // `exact` is what editors offer. A value with a variable is checked once that is filled in.
  static Json words(const KeyInfo& key, Json exact, const Strings& spellings,
                    std::string_view prefix) {
    Strings patterns;
    for (const std::string& word : spellings) {
      patterns.push_back(any_case(word));
      if (const std::optional<long long> number = parse_integer(word)) exact.push_back(*number);
    }
    std::vector<Json> forms{Json{{"enum", std::move(exact)}},
                            text_like(fmt::format("^ *{}({}) *$", prefix, join(patterns, "|")))};
    if (takes_variables({.key = Key(key), .place = key.places})) forms.push_back(text_like("\\$"));
    return any_of(forms);
  }

  static Json choice(const KeyInfo& key) {
    Strings spellings = split(key.choices, " ");
    Strings exact;
    for (const std::string& word : spellings) {
      if (!parse_integer(word)) exact.push_back(word);
    }
    if (key.name == "language") append(spellings, {"cpp", "cxx"});
    return words(key, exact, spellings,
                 key.name == "optimize"              ? "-?[oO]?"
                 : key.name == "code_object_version" ? "[vV]?"
                                                     : "");
  }

  static Json numbers(const KeyInfo& key) {
    Json schema =
        map_of(any_of({Json{{"type", "integer"}, {"minimum", 0}}, text_like("^[0-9]+$|\\$")}));
    if (!key.choices.empty()) schema["propertyNames"]["enum"] = split(key.choices, " ");
    return schema;
  }

  Json value_of(const KeyInfo& key) {
    const Json scalar = any_scalar();
    Json texts = list_of("list-of-text", scalar);
    switch (key.shape) {
      case Shape::text:
        return any_scalar();
      case Shape::boolean:
        return words(key, Json::array({true, false}), split("true false yes no on off 1 0", " "),
                     "");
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
                       any_of({scalar, map_of(any_of({scalar, Json{{"type", "null"}}}))}));
      case Shape::text_map:
        return map_of(scalar);
      case Shape::number_map:
        return numbers(key);
      case Shape::list_map:
        return map_of(texts);
      case Shape::matrix: {
        Json matrix = map_of(texts);
        matrix["properties"]["exclude"] = list_of("list-of-exclusions", map_of(texts));
        return matrix;
      }
      case Shape::block:
        return inner_block(key);
      case Shape::block_list:
        return list_of(fmt::format("list-of-{}", key.name), inner_block(key));
      case Shape::named_blocks:
        return map_of(inner_block(key));
    }
    return texts;
  }

  std::map<std::string, Json> definitions_;
};

}  // namespace

void command_schema(const Options& /*options*/) { fmt::print("{}", SchemaWriter().write()); }

}  // namespace kgen
