#include "generator/pch/source_text.h"

#include "rules/base/text.h"

namespace kgen {
namespace {

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_letter)};
}

void collect_path(std::string_view text, Words& words) {
  const size_t start = text.find_first_of("<\"");
  if (start == std::string_view::npos) return;
  text.remove_prefix(start + 1);
  words.insert("<" + std::string(text.substr(0, text.find_first_of("/>\""))));
}

}  // namespace

LineReader::LineReader(std::string_view text) : rest_(text) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

bool LineReader::skip_continuation() {
  if (!rest_.starts_with('\\')) return false;
  const size_t end = rest_.find_first_not_of(" \t\r", 1);
  if (end == std::string_view::npos || rest_[end] != '\n') return false;
  rest_.remove_prefix(end + 1);
  return true;
}

void LineReader::skip_comment() {
  line_ += ' ';
  if (rest_.starts_with("/*")) {
    const size_t end = rest_.find("*/", 2);
    return rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 2);
  }
  while (!rest_.empty() && rest_[0] != '\n' && rest_[0] != '\r') {
    if (!skip_continuation()) rest_.remove_prefix(1);
  }
}

void LineReader::copy_literal() {
  size_t end = 1;
  if (rest_[0] == '"' && line_.ends_with('R') &&
      rest_.substr(0, 18).find('(') != std::string::npos) {
    const std::string closing = ")" + std::string(rest_.substr(1, rest_.find('(') - 1)) + "\"";
    const size_t found = rest_.find(closing);
    if (found != std::string_view::npos) end = found + closing.size();
  } else {
    while (end < rest_.size() && rest_[end] != rest_[0] && rest_[end] != '\n') {
      end += rest_[end] == '\\' ? 2U : 1U;
    }
    // A lone quote, as in a digit separator or in skipped prose, opens nothing.
    end = end < rest_.size() && rest_[end] == rest_[0] ? end + 1 : 1;
  }
  line_ += rest_.substr(0, end);
  rest_.remove_prefix(end);
}

void LineReader::read_line() {
  line_.clear();
  while (!rest_.empty()) {
    const char letter = rest_[0];
    if (letter == '\n' || letter == '\r') return rest_.remove_prefix(1);
    if (letter == '/' && (rest_.starts_with("//") || rest_.starts_with("/*"))) {
      skip_comment();
    } else if (letter == '"' || letter == '\'') {
      copy_literal();
    } else if (letter != '\\' || !skip_continuation()) {
      line_ += letter;
      rest_.remove_prefix(1);
    }
  }
}

std::optional<SourceLine> LineReader::next() {
  while (!rest_.empty()) {
    read_line();
    std::string_view text = trim(line_);
    if (text.empty()) continue;
    if (!text.starts_with('#')) return SourceLine{{}, text};
    text = trim(text.substr(1));
    const std::string_view directive = first_word(text);
    return SourceLine{directive, trim(text.substr(directive.size()))};
  }
  return std::nullopt;
}

void collect_words(std::string_view text, Words& words) {
  LineReader reader(text);
  std::string word;
  while (const std::optional<SourceLine> line = reader.next()) {
    std::string_view rest = line->text;
    if (line->directive.starts_with("include") || line->directive == "embed") {
      collect_path(rest, words);
    }
    Strings parameters;
    const size_t name_size = first_word(rest).size();
    if (line->directive == "define" && rest.substr(name_size).starts_with('(')) {
      parameters = split(rest.substr(name_size, rest.find(')') - name_size), "(, \t.");
    }
    while (!rest.empty()) {
      word = first_word(rest);
      rest.remove_prefix(std::max<size_t>(word.size(), 1));
      if (word.starts_with("__has_include")) collect_path(rest, words);
      if (!word.empty() && !has(parameters, word)) words.insert(word);
    }
  }
}

std::optional<std::string> include_guard(std::string_view text) {
  LineReader reader(text);
  std::optional<SourceLine> line = reader.next();
  while (line && line->directive == "include") line = reader.next();
  if (line && line->directive == "pragma" && line->text == "once") return "";

  reader = LineReader(text);
  line = reader.next();
  if (!line || line->directive != "ifndef") return std::nullopt;
  std::string guard(line->text);
  line = reader.next();
  if (!line || line->directive != "define" || first_word(line->text) != guard) return std::nullopt;
  for (int depth = 1; depth > 0;) {
    line = reader.next();
    if (!line || (depth == 1 && line->directive.starts_with("el"))) return std::nullopt;
    if (line->directive == "undef" && line->text == guard) return std::nullopt;
    depth += line->directive.starts_with("if") ? 1 : line->directive == "endif" ? -1 : 0;
  }
  if (reader.next()) return std::nullopt;
  return guard;
}

}  // namespace kgen
