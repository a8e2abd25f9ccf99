#include "generator/adopt/command_words.h"

namespace kgen {
namespace {

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool is_ordinary(char letter) {
  return is_word_letter(letter) || letter == '/' || letter == '-' || letter == '=' || letter == '.';
}

ShellWords split_words(std::string_view text, bool for_shell) {
  ShellWords result;
  const auto escapes = [&](char quote, char next) {
    return !for_shell || quote == 0 || (quote == '"' && is_one_of(next, "$`\"\\"));
  };
  const std::string_view blanks = for_shell ? " \t" : " \t\r\n";
  for (size_t at = 0; (at = text.find_first_not_of(blanks, at)) < text.size();) {
    std::string& word = result.words.emplace_back();
    if (is_one_of(text[at], "~#")) result.needs_shell = true;
    char quote = 0;
    for (; at < text.size(); ++at) {
      const size_t start = at;
      while (at < text.size() && is_ordinary(text[at])) ++at;
      word += text.substr(start, at - start);
      if (at == text.size() || (quote == 0 && is_one_of(text[at], blanks))) break;
      const char letter = text[at];
      if (letter == '\\' && at + 1 < text.size() && escapes(quote, text[at + 1])) {
        word += text[++at];
      } else if (quote == 0 ? letter == '\'' || letter == '"' : letter == quote) {
        quote = quote == 0 ? letter : '\0';
      } else {
        if (quote != '\'' && is_one_of(letter, quote == 0 ? "$`;&|<>()*?[{\n" : "$`")) {
          result.needs_shell = true;
        }
        word += letter;
      }
    }
    if (quote != 0) result.needs_shell = true;
  }
  return result;
}

}  // namespace

ShellWords shell_words(std::string_view command) { return split_words(command, true); }

Strings response_file_words(std::string_view text) {
  Strings words = split_words(text, false).words;
  std::erase(words, "");
  return words;
}

}  // namespace kgen
