#include "generator/report/functions.h"

namespace kgen {
namespace {

std::string without_spaces(std::string_view text) { return replace_all(text, " ", ""); }

// `part` is the function's own name, with or without its namespaces and template arguments.
bool is_whole_name(std::string_view part, const Function& function) {
  const std::string& name = function.name;
  for (size_t at = name.find(part); at != std::string::npos; at = name.find(part, at + 1)) {
    const size_t end = at + part.size();
    const bool starts = at == 0 || name[at - 1] == ' ' || name[at - 1] == ':';
    const bool ends = end == name.size() || name[end] == '(' || name[end] == '<';
    if (starts && ends && name.find('<') > at) return true;
  }
  return part == function.symbol;
}

}  // namespace

std::vector<std::string_view> lines_in(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

Functions functions_in_ir(std::string_view text) {
  Functions functions;
  bool is_open = false;
  for (const std::string_view line : lines_in(text)) {
    if (line.starts_with("define ")) {
      std::string_view symbol = line.substr(line.find('@') + 1);
      symbol = symbol.starts_with('"') ? symbol.substr(1, symbol.find('"', 1) - 1)
                                       : symbol.substr(0, symbol.find('('));
      functions.push_back(
          {.symbol = std::string(symbol),
           .is_kernel = contains(line, " amdgpu_kernel ") || contains(line, " spir_kernel ")});
      is_open = true;
    }
    if (is_open) functions.back().text += line;
    is_open = is_open && !line.starts_with('}');
  }
  return functions;
}

bool is_in_name(std::string_view part, std::string_view name, std::string_view symbol) {
  return part == symbol || contains(without_spaces(name), without_spaces(part));
}

Functions functions_named(const Functions& functions, std::string_view part) {
  Functions best;
  int best_rank = 1;
  for (const Function& function : functions) {
    if (!is_in_name(part, function.name, function.symbol)) continue;
    const int rank = 1 + (is_whole_name(part, function) ? 2 : 0) + (function.is_kernel ? 1 : 0);
    if (rank > best_rank) best.clear();
    best_rank = std::max(rank, best_rank);
    if (rank == best_rank) best.push_back(function);
  }
  return best;
}

}  // namespace kgen
