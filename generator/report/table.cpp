#include "generator/report/table.h"

#include <fmt/format.h>

#include <cctype>

#include "generator/yaml/utf8.h"

namespace kgen {
namespace {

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

std::string shortened(const std::string& text, size_t size) {
  constexpr std::string_view gap = "...";
  if (text.size() <= size || size <= gap.size()) return text;
  size_t head = (size - gap.size()) / 2;
  size_t tail = text.size() - (size - gap.size() - head);
  while (head > 0 && continues_character(text[head])) --head;
  while (tail < text.size() && continues_character(text[tail])) ++tail;
  return text.substr(0, head).append(gap).append(text, tail);
}

size_t Table::width() const {
  size_t widest = 0;
  for (const std::string& line : split(aligned(), "\n")) widest = std::max(widest, width_of(line));
  return widest;
}

std::string Table::aligned(size_t most_width) const {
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
  for (Strings& line : lines) {
    constexpr size_t least_room = 16;
    const size_t before = width_of(join(line, "  ")) - width_of(line.back());
    if (most_width > 0) {
      line.back() = shortened(line.back(), std::max(most_width, before + least_room) - before);
    }
    text += join(line, "  ") + "\n";
  }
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
