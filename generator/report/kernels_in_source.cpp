// No compiler prints a part of its preprocessed text, so this matches brackets to cut one out.
#include "generator/report/functions.h"

namespace kgen {
namespace {

// The size of the literal that `text` starts with. `before` is the token in front of it.
size_t literal_size(std::string_view text, std::string_view before) {
  if (text[0] == '"' && before.ends_with('R') && before.end() == text.begin()) {
    const std::string closing = ")" + std::string(text.substr(1, text.find('(') - 1)) + "\"";
    return std::min(text.find(closing), text.size()) + closing.size();
  }
  size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2U : 1U;
  }
  return end + 1;
}

// Words, literals and single signs; directives and blanks are left out.
std::vector<std::string_view> tokens_in(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    size_t size = 1;
    if (text[0] == '#') {
      size = text.find('\n');
    } else if (text[0] == '"' || text[0] == '\'') {
      size = literal_size(text, tokens.empty() ? "" : tokens.back());
    } else if (is_word_letter(text[0])) {
      const bool is_number = text[0] >= '0' && text[0] <= '9';
      while (size < text.size() &&
             (is_word_letter(text[size]) || (is_number && text[size] == '\''))) {
        ++size;
      }
    }
    const std::string_view token = text.substr(0, size);
    if (!contains("# \t\r\n", token.substr(0, 1))) tokens.push_back(token);
    text.remove_prefix(token.size());
  }
  return tokens;
}

// What has been read of a declaration.
struct Head {
  const char* start = nullptr;
  std::string_view name;
  bool is_kernel = false;
  int parentheses = 0;

  void add(std::string_view token, std::string_view before, std::string_view after) {
    if (start == nullptr) start = token.data();
    if (token == "(" && parentheses++ == 0 && is_identifier(before) && before != "__attribute__") {
      name = before;
    }
    // A specialisation has its arguments between its name and its parameters.
    if (token == "<" && parentheses == 0 && is_kernel && name.empty()) name = before;
    if (token == ")") --parentheses;
    const bool is_opencl =
        (token == "kernel" || token == "__kernel") && parentheses == 0 && is_identifier(after);
    is_kernel = is_kernel || is_opencl || token == "amdgpu_kernel" || token == "device_kernel" ||
                (token == "global" && before == "(" && after == ")");
  }
};

}  // namespace

Functions kernels_in_source(std::string_view text) {
  const std::vector<std::string_view> tokens = tokens_in(text);
  Functions kernels;
  Head head;
  int braces = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const std::string_view token = tokens[index];
    if (braces > 0 || (token == "{" && head.is_kernel && head.parentheses == 0)) {
      braces += token == "{" ? 1 : token == "}" ? -1 : 0;
      if (braces > 0) continue;
      const std::string name(head.name);
      kernels.push_back({name, name, true, std::string(head.start, token.data() + 1) + "\n"});
      head = {};
    } else if (head.parentheses == 0 && (token == ";" || token == "{" || token == "}")) {
      head = {};
    } else {
      head.add(token, index > 0 ? tokens[index - 1] : "",
               index + 1 < tokens.size() ? tokens[index + 1] : "");
    }
  }
  return kernels;
}

}  // namespace kgen
