#include "generator/report/table.h"

#include <fmt/format.h>

#include <cctype>

namespace kgen {
namespace {

// Control characters would break a row apart or steer the terminal.
std::string printable(std::string_view cell) {
  std::string text;
  for (const char letter : cell) {
    const auto byte = static_cast<unsigned char>(letter);
    text += std::iscntrl(byte) != 0 ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return text;
}

std::string markdown_text(std::string_view cell) {
  std::string text;
  for (const char letter : printable(cell)) {
    if (contains("\\`*_[]<>|&~$", {&letter, 1})) text += '\\';
    text += letter;
  }
  return text;
}

// In UTF-8 characters.
size_t width_of(std::string_view text) {
  return static_cast<size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

std::vector<Strings> lines_of(const Table& table, std::string (*escape)(std::string_view)) {
  std::vector<Strings> lines(1);
  for (const Table::Column& column : table.columns) lines[0].push_back(column.heading);
  append(lines, table.rows);
  for (Strings& line : lines) std::ranges::transform(line, line.begin(), escape);
  return lines;
}

}  // namespace

std::string Table::aligned() const {
  std::vector<Strings> lines = lines_of(*this, printable);
  for (size_t index = 0; index < columns.size(); ++index) {
    const bool align_right = columns[index].align_right;
    if (!align_right && index + 1 == columns.size()) break;
    size_t width = 0;
    for (const Strings& line : lines) width = std::max(width, width_of(line[index]));
    for (Strings& line : lines) {
      std::string& cell = line[index];
      cell.insert(align_right ? 0 : cell.size(), width - width_of(cell), ' ');
    }
  }
  std::string text;
  for (const Strings& line : lines) text += join(line, "  ") + "\n";
  return text;
}

std::string Table::markdown() const {
  std::vector<Strings> lines = lines_of(*this, markdown_text);
  Strings& rule = *lines.emplace(lines.begin() + 1);
  for (const Column& column : columns) rule.emplace_back(column.align_right ? "--:" : "---");
  std::string text;
  for (const Strings& line : lines) text += fmt::format("| {} |\n", join(line, " | "));
  return text;
}

}  // namespace kgen
