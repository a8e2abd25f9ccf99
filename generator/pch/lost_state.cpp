#include "generator/pch/lost_state.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <span>
#include <utility>
#include "rules/tools/flags.h"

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
std::string find_outside_templates(const Preprocessed& text, const auto& is_searched, Test test) {
  std::vector<Head> open(1);
  // An explicit specialisation is no template.
  const auto is_template = [](const Head& head) {
    const auto word = std::ranges::find(head, "template");
    return head.end() - word > 2 && word[1] == "<" && word[2] != ">";
  };
  for (const Line& line : text.lines()) {
    if (line.kind != Preprocessed::Kind::code || !is_searched(line) || is_pragma(line)) continue;
    for (const std::string_view token : tokens_of(line.text)) {
      if (std::ranges::none_of(open, is_template) && test(open, token, line))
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

bool is_project(const Line& line) { return line.is_project(); }

// The last bracket outside all others that opens before a constructor's initialisers, or the end.
Head::const_iterator parameters_of(const Head& head) {
  auto found = head.end();
  int depth = 0;
  for (auto token = head.begin(); token != head.end(); ++token) {
    const bool is_attribute =
        token != head.begin() && (token[-1] == "__attribute__" || token[-1] == "noexcept");
    if (*token == "(" && depth == 0 && !is_attribute) found = token;
    depth += *token == "(" ? 1 : *token == ")" ? -1 : 0;
  }
  return found;
}

// Without qualifiers and base classes.
void add_names(std::span<const std::string_view> tokens, std::set<std::string>& names) {
  constexpr std::string_view keywords =
      "class struct union final friend inline const void int bool __attribute__ device host";
  for (size_t at = 0; at < tokens.size() && tokens[at] != ":"; ++at) {
    if (at + 2 < tokens.size() && tokens[at + 1] == ":" && tokens[at + 2] == ":") {
      at += 2;
    } else if (is_identifier(tokens[at]) && !is_listed(tokens[at], keywords)) {
      names.emplace(tokens[at]);
    }
  }
}

void add_class_name(const Head& head, std::set<std::string>& names) {
  const auto start = std::ranges::find_first_of(head, Head{"class", "struct", "union"});
  const auto arguments = std::find(start, head.end(), "<");
  // A specialisation's arguments are no part of its name, unless they belong to an outer class.
  const bool is_nested = contains(fmt::format("{}", fmt::join(arguments, head.end(), "")), ">::");
  add_names({start, is_nested ? head.end() : arguments}, names);
}

void add_friend_name(const Head& head, std::set<std::string>& names) {
  const auto start = std::ranges::find(head, "friend");
  add_names({start, std::max(start, parameters_of(head))}, names);
}

void add_alias(const Head& head, std::set<std::string>& names) {
  const auto is_known = [&](std::string_view word) { return names.contains(std::string(word)); };
  if (!std::ranges::any_of(head, is_known)) return;
  if (has(head, "typedef")) names.emplace(head.back());
  if (has(head, "using") && has(head, "=")) names.emplace(std::ranges::find(head, "using")[1]);
}

struct ClassBody {
  bool is_private = false;
  bool has_private_field = false;
  std::set<std::string> friends;
};

// When in doubt, it does.
bool may_declare_field(const Head& head) {
  if (head.empty() || has_any(head, {"typedef", "using", "friend", "static", "operator"}))
    return false;
  const auto opens_pointer = [](std::string_view left, std::string_view right) {
    return (left == "(" || left == ":") && (right == "*" || right == "&");
  };
  const bool is_function = parameters_of(head) != head.end() && !has(head, "=") &&
                           is_listed(head.back(), ") const override final noexcept") &&
                           std::ranges::adjacent_find(head, opens_pointer) == head.end();
  return !is_function;
}

void add_macros_that_spell(const Preprocessed& text, std::set<std::string>& names) {
  const auto is_known = [&](std::string_view word) { return names.contains(std::string(word)); };
  for (size_t count = 0; std::exchange(count, names.size()) < names.size();) {
    for (const Line& line : text.lines()) {
      if (line.kind == Preprocessed::Kind::macro && line.is_project() &&
          std::ranges::any_of(tokens_of(line.text), is_known)) {
        names.emplace(line.macro_name());
      }
    }
  }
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

std::set<std::string> names_with_private_access(const Preprocessed& text) {
  std::set<std::string> names;
  // For each open brace.
  std::vector<ClassBody> bodies;
  const auto visit = [&](const std::vector<Head>& open, std::string_view token, const Line& line) {
    const Head& head = open.back();
    bodies.resize(open.size());
    ClassBody& body = bodies.back();
    if (line.is_system) return false;
    if (token == ":" && !head.empty() && is_listed(head.back(), "private protected public"))
      body.is_private = head.back() == "private";
    if ((token == ";" || token == "{") && body.is_private && may_declare_field(head))
      body.has_private_field = true;
    if (token == ";" && has(head, "friend")) add_friend_name(head, body.friends);
    if (token == ";") add_alias(head, names);
    if (token == "}" && body.has_private_field && open.size() > 1) {
      for (const Head& outer : std::span(open).first(open.size() - 1)) add_class_name(outer, names);
      names.merge(body.friends);
    }
    if (token == "{") bodies.push_back({.is_private = has(head, "class") && !has(head, "enum")});
    return false;
  };
  find_outside_templates(text, is_project, visit);
  add_macros_that_spell(text, names);
  return names;
}

bool may_complete_class(const Preprocessed& source, const std::set<std::string>& headers,
                        std::set<std::string> names) {
  if (names.empty()) return false;
  const auto is_beyond = [&](const Line& line) {
    return !line.file->is_toolchain && !headers.contains(line.file->name);
  };
  const auto test = [&](const std::vector<Head>& open, std::string_view token, const Line&) {
    const Head& head = open.back();
    if (token == ";") add_alias(head, names);
    if (token != "{" && token != "default") return false;
    const auto is_namespace = [](const Head& outer) {
      return has_any(outer, {"namespace", "extern"});
    };
    if (!has(head, "friend") && !std::all_of(open.begin(), open.end() - 1, is_namespace))
      return false;
    // Of a function, that is its result, its class and its name.
    const auto declarator = std::ranges::subrange(head.begin(), parameters_of(head));
    return std::ranges::any_of(
        declarator, [&](std::string_view word) { return names.contains(std::string(word)); });
  };
  return !find_outside_templates(source, is_beyond, test).empty();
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
  const std::string file = find_outside_templates(text, is_project, test);
  return file.empty() ? "" : fmt::format("'{}' may hand a lambda to its sources", file);
}

}  // namespace kgen
