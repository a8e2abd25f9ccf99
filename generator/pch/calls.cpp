#include "generator/pch/calls.h"

#include <fmt/format.h>

#include <map>

#include "rules/amdgpu/code_object.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

std::string between(std::string_view text, std::string_view start, std::string_view ends) {
  const size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return std::string(text.substr(0, text.find_first_of(ends)));
}

std::string function_name(std::string_view definition) {
  return replace_all(between(definition, "@", "("), "\"", "");
}

int nesting(char letter) {
  return letter == '<' || letter == '(' ? 1 : letter == '>' || letter == ')' ? -1 : 0;
}

struct Signature {
  // Without the `::` before the name.
  std::string scope;
  std::string name;
  Strings parameters;
  // As in " const &&".
  std::string qualifiers;
};

Strings split_parameters(std::string_view list) {
  Strings parameters(list.empty() ? 0 : 1);
  int depth = 0;
  for (const char letter : list) {
    depth += nesting(letter);
    if (letter == ',' && depth == 0) {
      parameters.emplace_back();
    } else {
      parameters.back() += letter;
    }
  }
  std::erase_if(parameters, [](const std::string& type) { return trim(type) == "..."; });
  return parameters;
}

// A template's signature starts with its result type, which is left out.
void split_name(std::string_view text, Signature& signature) {
  size_t start = 0;
  size_t name = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    constexpr std::string_view word = "operator";
    if (at == name && rest.starts_with(word) && rest != word &&
        !is_word_letter(rest[word.size()])) {
      break;
    }
    depth += nesting(text[at]);
    if (depth == 0 && rest.starts_with(' ')) start = name = at + 1;
    if (depth == 0 && rest.starts_with("::")) name = at + 2;
  }
  signature.scope = name > start ? text.substr(start, name - start - 2) : "";
  signature.name = text.substr(name);
}

Signature parse_signature(std::string text) {
  text = replace_all(text, "(anonymous namespace)::", "");
  for (size_t at = 0; (at = text.find("[abi:")) != std::string::npos;) {
    text.erase(at, text.find(']', at) + 1 - at);
  }
  const size_t close = text.rfind(')');
  if (close == std::string::npos) return {.name = text};
  size_t open = close;
  for (int depth = 1; depth > 0 && open > 0;) {
    --open;
    depth += text[open] == ')' ? 1 : text[open] == '(' ? -1 : 0;
  }
  Signature signature{.parameters = split_parameters(text.substr(open + 1, close - open - 1)),
                      .qualifiers = text.substr(close + 1)};
  split_name(std::string_view(text).substr(0, open), signature);
  return signature;
}

}  // namespace

std::set<std::string> defined_functions(const std::string& module) {
  std::set<std::string> names;
  for (const std::string& line : split(module, "\n")) {
    if (line.starts_with("define ")) names.insert(function_name(line));
  }
  return names;
}

std::set<std::string> project_functions(const std::string& module, const Layout& layout) {
  const Strings lines = split(module, "\n");
  std::map<std::string, std::string_view> metadata;
  for (const std::string& line : lines) {
    if (line.starts_with('!') && (contains(line, "DISubprogram(") || contains(line, "DIFile("))) {
      metadata.emplace(line.substr(0, line.find(' ')), line);
    }
  }
  std::map<std::string, bool> is_toolchain;
  std::set<std::string> names;
  for (const std::string& line : lines) {
    if (!line.starts_with("define ")) continue;
    const std::string name = function_name(line);
    const std::string_view place = metadata[between(line, " !dbg ", " ")];
    // The compiler's own have no place, or no text that could be wrong.
    const bool is_generated = place.empty() || name.starts_with("_ZT") ||
                              contains(name, "__device_stub__") ||
                              contains(place, "DIFlagArtificial");
    if (is_generated) continue;
    const std::string file =
        between(metadata[between(place, " file: ", ",")], "filename: \"", "\"");
    const auto [entry, is_new] = is_toolchain.try_emplace(file);
    if (is_new) entry->second = file.starts_with('/') && layout.is_system_header(file);
    if (!entry->second) names.insert(name);
  }
  return names;
}

Strings calls_of(const std::string& mangled_name) {
  const std::string text = demangle(mangled_name);
  if (text.find_first_of("{$#\\") != std::string::npos) return {};
  // A C function's name does not give its parameters.
  if (text == mangled_name) return {"&" + text};
  const auto [scope, name, parameters, qualifiers] = parse_signature(text);
  Strings values;
  for (const std::string& type : parameters)
    values.push_back(fmt::format("kgen_value<{}>()", type));
  const std::string arguments = join(values, ", ");
  // The first finds a friend that is defined in its class.
  Strings calls{fmt::format("{}({})", name, arguments)};
  if (scope.empty()) return calls;
  const std::string object =
      fmt::format("kgen_value<{}{}{}>()", scope, qualifiers, qualifiers.ends_with('&') ? "" : "&");
  return {calls[0], fmt::format("{}::{}({})", scope, name, arguments),
          fmt::format("{}.{}::{}({})", object, scope, name, arguments),
          fmt::format("kgen_same<{}>({})", scope, arguments)};
}

}  // namespace kgen
