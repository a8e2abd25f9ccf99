#include "generator/pch/lost_state.h"

#include <fmt/format.h>

namespace kgen {
namespace {

using Line = Preprocessed::Line;

constexpr auto saved_pragmas = std::to_array<std::string_view>(
    {"unroll", "nounroll", "clang loop", "clang diagnostic", "GCC diagnostic", "GCC unroll",
     "GCC system_header", "GCC visibility", "pack"});

bool is_pragma(const Line& line) { return trim(line.text).starts_with('#'); }

// Words and single marks, without the literals.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = at + 1;
    if (first == '"' || first == '\'') {
      while (end < text.size() && text[end] != first) end += text[end] == '\\' ? 2U : 1U;
      ++end;
      continue;
    }
    const bool is_number = std::isdigit(static_cast<unsigned char>(first)) != 0;
    while (is_word_letter(first) && end < text.size() &&
           (is_word_letter(text[end]) || (is_number && text[end] == '\''))) {
      ++end;
    }
    if (first != ' ') tokens.push_back(text.substr(at, end - at));
  }
  return tokens;
}

// The tokens of a declaration or statement, up to the present one or to its opening brace.
using Head = std::vector<std::string_view>;

bool has_any(const Head& head, std::initializer_list<std::string_view> words) {
  return std::ranges::find_first_of(head, words) != head.end();
}

// The file of the first token outside a template for which `test` holds. It gets the heads that are
// open there, the outermost first. A source instantiates templates by itself, and so loses nothing.
template <typename Test>
std::string find_outside_templates(const Preprocessed& text, Test test) {
  std::vector<Head> open(1);
  // An explicit specialisation is no template.
  const auto is_template = [](const Head& head) {
    const auto word = std::ranges::find(head, "template");
    return head.end() - word > 2 && word[1] == "<" && word[2] != ">";
  };
  for (const Line& line : text.lines()) {
    if (line.kind != Preprocessed::Kind::code || !line.is_project() || is_pragma(line)) continue;
    for (const std::string_view token : tokens_of(line.text)) {
      if (test(open, token, line) && std::ranges::none_of(open, is_template))
        return line.file->name;
      if (token == "}" && open.size() > 1) open.pop_back();
      if (token == "{") {
        open.emplace_back();
      } else if (token == "}" || token == ";") {
        open.back().clear();
      } else {
        open.back().push_back(token);
      }
    }
  }
  return {};
}

bool opens_namespace_or_class(const Head& head) {
  return has_any(head, {"namespace", "extern", "struct", "class", "union"}) &&
         !has_any(head, {"auto", "decltype"});
}

}  // namespace

std::string unsaved_pragma(const Preprocessed& text) {
  for (const Line& line : text.lines()) {
    if (line.kind != Preprocessed::Kind::code || !line.is_project() || !is_pragma(line)) continue;
    const std::string words = join(split(line.text, " \t("), " ") + " ";
    const auto is_this = [&](std::string_view pragma) {
      return words.starts_with(fmt::format("#pragma {} ", pragma));
    };
    if (std::ranges::none_of(saved_pragmas, is_this)) {
      return fmt::format("'{}' has '{}'", line.file->name, trim(line.text));
    }
  }
  return {};
}

std::string changed_assert(const Preprocessed& text) {
  for (const Line& line : text.lines()) {
    if (line.kind != Preprocessed::Kind::macro || !line.is_project()) continue;
    if (line.macro_name() == "assert" || line.macro_name() == "NDEBUG") {
      return fmt::format("'{}' changes '{}'", line.file->name, line.macro_name());
    }
  }
  return {};
}

std::string unsaved_private_field(const Preprocessed& text) {
  const auto test = [](const std::vector<Head>& open, std::string_view token, const Line& line) {
    const bool opens_class = token == "{" && has(open.back(), "class") && !has(open.back(), "enum");
    return !line.is_system && (opens_class || token == "private");
  };
  const std::string file = find_outside_templates(text, test);
  return file.empty() ? "" : fmt::format("-Wunused-private-field needs the text of '{}'", file);
}

std::string escaping_lambda(const Preprocessed& text) {
  const auto test = [](const std::vector<Head>& open, std::string_view token, const Line&) {
    const Head& head = open.back();
    // After a name or a closing bracket, `[` is a subscript or an attribute.
    const bool starts_lambda =
        token == "[" &&
        (head.empty() ? open.size() > 1
                      : head.back() == "return" || contains("=(,?:+*", head.back()));
    if (!starts_lambda) return false;
    const auto outermost = std::ranges::find_if_not(open, opens_namespace_or_class);
    return outermost != open.end() && has_any(*outermost, {"auto", "decltype"});
  };
  const std::string file = find_outside_templates(text, test);
  return file.empty() ? "" : fmt::format("'{}' may hand a lambda to its sources", file);
}

}  // namespace kgen
