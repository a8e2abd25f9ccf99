// Escaping for Ninja's paths and values, and quoting for /bin/sh.
#include "generator/ninja/escape.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "generator/ninja/syntax.h"
#include "rules/base/failure.h"

namespace kgen::ninja {
namespace {

using namespace std::string_view_literals;

class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view members) {
    for (const char member : members) table_[static_cast<unsigned char>(member)] = true;
  }
  bool has(char byte) const { return table_[static_cast<unsigned char>(byte)]; }
  // Without a branch for each byte, since most text is plain.
  size_t count_in(std::string_view text) const {
    size_t count = 0;
    for (const char byte : text) count += static_cast<size_t>(has(byte));
    return count;
  }

 private:
  std::array<bool, 256> table_{};
};

constexpr ByteSet unwritable("\n\r\0"sv);
constexpr ByteSet special_in_path("\n\r\0\t $:|"sv);
constexpr ByteSet plain_in_shell(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./,:=@%");

// Ninja 1.11 and older stop at a path with more.
constexpr size_t most_path_parts = 60;

bool has_too_many_parts(std::string_view path) {
  return path.size() > 2 * most_path_parts &&
         static_cast<size_t>(std::count(path.begin() + 1, path.end(), '/')) >= most_path_parts;
}

// Whether the shell would take this first word for an assignment or for its own grammar.
bool is_shell_syntax(std::string_view word) {
  constexpr std::array keywords{"case"sv, "coproc"sv, "do"sv,    "done"sv,  "elif"sv,     "else"sv,
                                "esac"sv, "fi"sv,     "for"sv,   "if"sv,    "function"sv, "in"sv,
                                "then"sv, "time"sv,   "until"sv, "while"sv, "select"sv};
  return contains(word, "=") || std::ranges::find(keywords, word) != keywords.end();
}

void append_quoted(std::string& output, std::string_view argument) {
  refuse_if(argument_problem(argument), "argument", argument);
  output += '\'';
  for (const char byte : argument) {
    if (byte == '\'') output += "'\\'";
    if (byte == '$') output += '$';
    output += byte;
  }
  output += '\'';
}

}  // namespace

void refuse_if(const std::string& problem, std::string_view what, std::string_view text) {
  if (problem.empty()) return;
  throw Failure(fmt::format("Ninja cannot express the {} {:?}: {}", what, text, problem),
                fmt::format("choose another {}", what));
}

std::string argument_problem(std::string_view argument) {
  if (unwritable.count_in(argument) == 0) return {};
  if (contains(argument, "\n")) return "it holds a line break";
  return contains(argument, "\r") ? "it holds a carriage return" : "it holds a NUL byte";
}

std::string path_problem(std::string_view path) {
  if (path.empty()) return "it is empty";
  // Ninja's log is separated by tabs, so such an output would never be up to date.
  if (contains(path, "\t")) return "it holds a tab";
  if (has_too_many_parts(path)) return fmt::format("it has more than {} parts", most_path_parts);
  return argument_problem(path);
}

bool append_path(std::string& output, std::string_view path) {
  if (!path.empty() && special_in_path.count_in(path) == 0 && !has_too_many_parts(path)) {
    output += path;
    return false;
  }
  refuse_if(path_problem(path), "path", path);
  for (const char byte : path) {
    if (special_in_path.has(byte)) output += '$';
    if (byte == '|') {
      output.append("{").append(bar_variable).append("}");
    } else {
      output += byte;
    }
  }
  return contains(path, "|");
}

std::string escape_path(std::string_view path) {
  std::string escaped;
  append_path(escaped, path);
  return escaped;
}

Expression escape(std::string_view text) {
  refuse_if(argument_problem(text), "text", text);
  Expression escaped{text.starts_with(' ') ? "$" : ""};
  escaped.text += replace_all(text, "$", "$$");
  return escaped;
}

Expression escape_arguments(const Strings& arguments) {
  Expression words;
  size_t size = 0;
  for (const std::string& argument : arguments) size += argument.size() + 1;
  words.text.reserve(size);
  for (const std::string& argument : arguments) {
    const bool first = words.text.empty();
    if (!first) words.text += ' ';
    const bool plain = !argument.empty() && plain_in_shell.count_in(argument) == argument.size();
    if (plain && !(first && is_shell_syntax(argument))) {
      words.text += argument;
    } else {
      append_quoted(words.text, argument);
    }
  }
  return words;
}

Strings split_arguments(std::string_view text) {
  constexpr ByteSet blank(" \t\r\n");
  Strings words;
  for (size_t at = 0; at < text.size(); ++at) {
    if (blank.has(text[at])) continue;
    std::string& word = words.emplace_back();
    for (; at < text.size() && !blank.has(text[at]); ++at) {
      if (text[at] == '\'') {
        const size_t close = text.find('\'', at + 1);
        if (close == std::string_view::npos) {
          throw Failure("a list of arguments ends inside a quote", "close the quote with '");
        }
        word += text.substr(at + 1, close - at - 1);
        at = close;
      } else {
        if (text[at] == '\\' && at + 1 < text.size()) ++at;
        word += text[at];
      }
    }
  }
  return words;
}

}  // namespace kgen::ninja
