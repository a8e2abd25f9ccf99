#include "generator/partition/ir_text.h"

#include <algorithm>
#include <string>
#include <vector>

#include "rules/base/text.h"

namespace kgen::ir {
namespace {

bool is_name_letter(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '.' || letter == '-' ||
         letter == '$';
}

// With its sigil; "" if there is none from `start` on.
std::string_view first_local(std::string_view line, size_t start = 0) {
  const size_t sigil = line.find('%', start);
  return sigil == npos ? "" : line.substr(sigil, end_of_name(line, sigil + 1) - sigil);
}

std::vector<std::string_view> lines_naming(std::string_view function, std::string_view local) {
  std::vector<std::string_view> lines;
  for (size_t at = function.find(local); at != npos; at = function.find(local, at + 1)) {
    if (end_of_name(function, at + 1) == at + local.size()) {
      lines.push_back(trim(line_around(function, at)));
    }
  }
  return lines;
}

bool stores_function(std::string_view line) { return line.starts_with("store ptr @"); }

// `cast` is the one other pointer to the variable that may exist.
bool is_only_written(std::string_view function, std::string_view local, std::string_view cast) {
  bool is_variable = false;
  for (const std::string_view line : lines_naming(function, local)) {
    const std::string_view result = line.starts_with('%') ? first_local(line) : "";
    const std::string_view rest = line.substr(result.size());
    if (result == local) {
      is_variable = rest.starts_with(" = alloca ") ||
                    (cast.empty() && rest.starts_with(" = addrspacecast ptr addrspace(5) %") &&
                     is_only_written(function, first_local(rest), local));
    } else if (!stores_function(line) && (cast.empty() || result != cast) &&
               !line.starts_with("call void @llvm.lifetime.") && !line.starts_with("#dbg_") &&
               !line.starts_with("call void @llvm.dbg.") && !line.starts_with("uselistorder ")) {
      return false;
    }
  }
  return is_variable;
}

}  // namespace

size_t end_of_string(std::string_view text, size_t start) {
  // A quote inside is spelled \22.
  return std::min(text.find('"', start + 1), text.size() - 1) + 1;
}

size_t end_of_name(std::string_view text, size_t start) {
  if (start < text.size() && text[start] == '"') return end_of_string(text, start);
  while (start < text.size() && is_name_letter(text[start])) ++start;
  return start;
}

size_t end_of_type(std::string_view text, size_t start) {
  const size_t end = find_outside_brackets(text, ' ', start);
  return text.substr(end).starts_with(" addrspace(") ? end_of_type(text, end + 1) : end;
}

size_t find_outside_brackets(std::string_view text, char letter, size_t start) {
  int depth = 0;
  for (size_t at = start; at < text.size(); ++at) {
    const char next = text[at];
    if (next == letter && depth == 0) return at;
    if (next == '"') at = end_of_string(text, at) - 1;
    if (next == '(' || next == '[' || next == '{' || next == '<') ++depth;
    if (next == ')' || next == ']' || next == '}' || next == '>') --depth;
  }
  return text.size();
}

std::string_view line_around(std::string_view text, size_t offset) {
  const size_t start = text.rfind('\n', offset) + 1;
  return text.substr(start, text.find('\n', offset) - start);
}

bool is_dead_store(std::string_view function, std::string_view line) {
  line = trim(line);
  if (!stores_function(line)) return false;
  const std::string_view place = first_local(line, find_outside_brackets(line, ',', 0));
  return !place.empty() && is_only_written(function, place, "");
}

}  // namespace kgen::ir
