#include "generator/yaml/mistakes.h"

#include <fmt/format.h>
#include <yaml-cpp/exceptions.h>

#include <algorithm>

#include "generator/yaml/lookalikes.h"
#include "generator/yaml/words.h"

namespace kgen {
namespace {

namespace complaints = YAML::ErrorMsg;

constexpr size_t none = std::string_view::npos;

Location moved(Location where, size_t offset) {
  return {where.file, static_cast<std::uint32_t>(offset)};
}

// `part` is a view into the file.
Location place_of(Location where, std::string_view part) {
  return moved(where, static_cast<size_t>(part.data() - where.file->text.data()));
}

std::string_view text_from(Location where) {
  return std::string_view(where.file->text).substr(where.offset);
}

std::string_view word_at(Location where) { return kgen::word_at(where.file->text, where.offset); }

Diagnostic mistake(Location where, std::string message, std::string hint) {
  return {.where = where, .message = std::move(message), .hint = std::move(hint)};
}

// The size of the text when the quote at `open` is never closed.
size_t closing_quote(std::string_view text, size_t open) {
  for (size_t at = open + 1; at < text.size(); ++at) {
    if (text[open] == '"' ? text[at] == '\\' : text.substr(at).starts_with("''")) {
      ++at;
    } else if (text[at] == text[open]) {
      return at;
    }
  }
  return text.size();
}

// An unclosed quote runs on to the end of the file or to the next quote, and the error is there.
std::optional<Diagnostic> explain_quote(const SyntaxError& error) {
  const std::string_view text = error.where.file->text;
  const bool ran_out =
      error.complaint == complaints::DOC_IN_SCALAR || error.complaint == complaints::EOF_IN_SCALAR;
  for (size_t at = error.last_offset; at < error.where.offset; ++at) {
    if (at > 0 && !contains(" \t\n[{,:", text.substr(at - 1, 1))) continue;
    if (text[at] == '#') at = skip_blanks(text, at) - 1;
    if (text[at] != '"' && text[at] != '\'') continue;
    const size_t close = closing_quote(text, at);
    const bool spans_lines = contains(text.substr(at, close - at), "\n");
    if (spans_lines && (ran_out || (close >= error.where.line_start() && close < text.size()))) {
      return mistake(moved(error.where, at), "this quote is not closed",
                     fmt::format("add the closing {} at the end of the value", text[at]));
    }
    at = close;
  }
  return std::nullopt;
}

std::optional<Diagnostic> explain_escape(const SyntaxError& error) {
  if (!error.complaint.starts_with(complaints::INVALID_ESCAPE) &&
      !error.complaint.starts_with(complaints::INVALID_UNICODE) &&
      error.complaint != complaints::INVALID_HEX) {
    return std::nullopt;
  }
  const size_t backslash = error.where.file->text.rfind('\\', error.where.offset - 1);
  return mistake(moved(error.where, std::min<size_t>(backslash, error.where.offset)),
                 "in double quotes a backslash starts an escape, and this is not a valid one",
                 "use single quotes, or write the backslash twice");
}

std::optional<Diagnostic> explain_alias(const SyntaxError& error) {
  std::string_view word = word_at(error.where);
  if (!word.starts_with('*')) return std::nullopt;
  if (!contains(word, "{")) word = word.substr(0, word.find('}'));
  const Location where = place_of(error.where, word);
  const std::string_view name = word.substr(1);
  const std::string quote_it = fmt::format("quote it: '{}'", word);
  if (!is_yaml_name(name)) {
    return mistake(where,
                   fmt::format("YAML reads '{}' as an alias, since it starts with '*'", word),
                   quote_it);
  }
  if (has(error.anchors, name)) return std::nullopt;
  const std::string guess = did_you_mean(name, error.anchors);
  return mistake(
      where, fmt::format("no anchor '&{}' comes before this alias", name),
      guess.empty() ? "define the anchor first; if this is a pattern, " + quote_it : guess);
}

std::optional<Diagnostic> explain_character(const SyntaxError& error) {
  const std::string_view word = word_at(error.where);
  const std::string_view rest = text_from(error.where);
  const std::string quote_it = fmt::format("quote it: '{}'", word.substr(0, word.find('}')));
  if (rest.starts_with('?') && word.size() > 1) {
    return mistake(error.where, "'?' cannot stand in unquoted text within brackets or braces",
                   quote_it);
  }
  if (rest.starts_with('@') || rest.starts_with('`') || rest.starts_with('%')) {
    return mistake(error.where, fmt::format("unquoted text cannot start with '{}'", rest[0]),
                   quote_it);
  }
  if (rest.starts_with(',') && error.open_bracket.file == nullptr) {
    return mistake(error.where, "this comma is in no list",
                   "remove it, or put the items in brackets: [a, b]");
  }
  if (word.starts_with('!')) return explain_tag(place_of(error.where, word));
  return std::nullopt;
}

// The parser may notice a tab only on the line after it.
std::optional<Diagnostic> explain_nearby_tab(const SyntaxError& error) {
  if (error.open_bracket.file != nullptr) return std::nullopt;
  if (auto tab = explain_tab(error.where)) return tab;
  return explain_tab(moved(error.where, error.last_offset));
}

std::optional<Diagnostic> explain_bracket(const SyntaxError& error) {
  const Location open = error.open_bracket;
  if (open.file == nullptr) return std::nullopt;
  const bool is_map = text_from(open).starts_with('{');
  const char opener = is_map ? '{' : '[';
  const char closer = is_map ? '}' : ']';
  if (text_from(error.where).empty() || open.offset < error.where.line_start()) {
    Diagnostic unclosed =
        mistake(open, fmt::format("this '{}' is not closed", opener),
                fmt::format("add the closing '{}', and keep a comma between items", closer));
    if (!text_from(error.where).empty()) {
      unclosed.related = error.where;
      unclosed.related_message = fmt::format("expected ',' or '{}' by here", closer);
    }
    return unclosed;
  }
  return mistake(error.where, fmt::format("expected ',' or '{}'", closer),
                 "put a comma between items, and quote an item that holds any of [ ] { } ? : #");
}

// What comes along when a file is pasted or merged.
std::optional<Diagnostic> explain_debris(const SyntaxError& error) {
  const std::string_view text = error.where.file->text;
  for (size_t at = moved(error.where, error.last_offset).line_start();
       at <= error.where.offset && at < text.size(); at = text.find('\n', at) + 1) {
    const Location start = moved(error.where, at);
    const std::string_view line = start.line();
    if (trim(line).starts_with("```")) {
      return mistake(start, "this is a Markdown code fence", "remove both lines of backticks");
    }
    if (line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>") || line == "=======") {
      return mistake(start, "this marks a merge conflict", "resolve it, and remove the markers");
    }
    if (auto found = explain_lookalike(start, std::min(line.find_first_of("#'\""), line.size()))) {
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Diagnostic> explain_common(const SyntaxError& error) {
  if (auto found = explain_debris(error)) return found;
  if (auto found = explain_quote(error)) return found;
  if (auto found = explain_escape(error)) return found;
  if (auto found = explain_nearby_tab(error)) return found;
  if (auto found = explain_alias(error)) return found;
  if (auto found = explain_placeholder(error.where)) return found;
  return explain_character(error);
}

}  // namespace

std::optional<Diagnostic> explain_tab(Location where) {
  const std::string_view line = where.line();
  const size_t tab = line.find_first_not_of(' ');
  if (tab == none || line[tab] != '\t') return std::nullopt;
  return mistake(place_of(where, line.substr(tab)), "this line is indented with a tab",
                 "YAML indents with spaces only; replace the tabs");
}

std::optional<Diagnostic> explain_placeholder(Location where) {
  const std::string_view word = word_at(where);
  for (size_t open = 0; (open = word.find_first_of("{@%", open)) != none; ++open) {
    const size_t close = word.find(word[open] == '{' ? '}' : word[open], open + 1);
    if (close == none) continue;
    const std::string_view name = word.substr(open + 1, close - open - 1);
    if (!is_yaml_name(name)) continue;
    const size_t first = open > 0 && word[open - 1] == '$' ? open - 1 : open;
    const std::string_view placeholder = word.substr(first, close + 1 - first);
    return mistake(place_of(where, placeholder),
                   fmt::format("'{}' is not a variable, and YAML cannot read it here", placeholder),
                   fmt::format("write $({})", name));
  }
  return std::nullopt;
}

Diagnostic explain_tag(Location where) {
  const std::string_view word = word_at(where);
  const std::string_view tag = word.substr(0, word.find('}'));
  return mistake(where, fmt::format("YAML reads '{}' as a tag, and kgen has no tags", tag),
                 tag.starts_with("!!")
                     ? "remove it; every value is read as its key requires"
                     : "to leave an architecture out, list it under 'skip_archs'; for text that "
                       "starts with '!', use quotes");
}

Diagnostic explain(const SyntaxError& error) {
  if (auto found = explain_common(error)) return *found;
  if (auto found = explain_bracket(error)) return *found;
  const std::string& complaint = error.complaint;
  if (complaint == complaints::MAP_VALUE) {
    return mistake(error.where, "a key cannot end here",
                   "line the key up with its neighbours, and check that the line above has its "
                   "': '; quote text that holds ': '");
  }
  if (complaint == complaints::BLOCK_ENTRY) {
    return mistake(error.where, "a list item cannot start here",
                   "start each '- ' on a line of its own, or write the list as [a, b]");
  }
  if (complaint == complaints::FLOW_END) {
    return mistake(error.where, "this bracket closes nothing", "remove it, or quote the text");
  }
  if (complaint == complaints::END_OF_MAP || complaint == complaints::END_OF_SEQ) {
    return mistake(
        error.where, "this belongs to no key or list item",
        "line it up with its neighbours; if it continues a value, quote the whole value");
  }
  return mistake(error.where, "this is not valid YAML: " + complaint,
                 "quote text that starts with punctuation");
}

Diagnostic explain_leftover(const SyntaxError& error) {
  if (text_from(error.where).starts_with("---")) {
    return mistake(error.where, "a second document starts here",
                   "a file holds one document; remove the '---', or move the rest to a file under "
                   "'imports'");
  }
  return explain_common(error).value_or(
      mistake(error.where, "this comes after the end of the document",
              "indent all top-level keys alike, with no '...' or closing brace before them"));
}

}  // namespace kgen
