#include "generator/build_dir/record.h"

#include <fmt/format.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// A line is a letter for its field, then the field's text.
void add_line(std::string& text, char field, std::string_view value) {
  text.append(1, field).append(value).append("\n");
}

void add_use(std::string& text, char field, const FileUse& use) {
  add_line(text, field, to_hex(use.stamp) + to_hex(use.content) + use.path);
}

FileUse parse_use(std::string_view text) {
  constexpr size_t digits = 16;
  FileUse use;
  if (text.size() < 2 * digits) return use;
  use.stamp = from_hex(text.substr(0, digits));
  use.content = from_hex(text.substr(digits, digits));
  use.path = text.substr(2 * digits);
  return use;
}

}  // namespace

std::string records_folder(const Layout& layout) { return state::records.in(layout.build_dir); }

std::string record_name(std::string_view output) { return to_hex(hash_of(output)); }

std::string record_path(const Layout& layout, const std::string& output) {
  return join_path(records_folder(layout),
                   record_name(relative_path(layout.absolute(output), layout.build_dir)));
}

void Record::save(const Layout& layout) const {
  std::string text;
  add_use(text, 'O', output);
  for (const FileUse& use : made) add_use(text, 'M', use);
  add_use(text, 'H', {"", 0, command});
  add_use(text, 'G', {"", 0, arguments});
  for (const std::string& name : inputs) add_line(text, 'N', name);
  for (const std::string& file : assembler_files) add_line(text, 'A', file);
  for (const std::string& argument : source_command) add_line(text, 'C', argument);
  add_line(text, 'P', precompiled);
  add_line(text, 'T', list_token);
  if (is_restored) add_line(text, 'R', "");
  if (is_settled) add_line(text, 'E', "");
  for (const std::string& line : split(messages, "\n")) add_line(text, 'W', line);
  write_file(record_path(layout, output.path), text);
}

std::optional<Record> Record::parse(std::string_view text) {
  Record record;
  for (const std::string& line : split(text, "\n")) {
    const std::string_view value = std::string_view(line).substr(1);
    if (line[0] == 'O') record.output = parse_use(value);
    if (line[0] == 'H') record.command = parse_use(value).content;
    if (line[0] == 'M') record.made.push_back(parse_use(value));
    if (line[0] == 'G') record.arguments = parse_use(value).content;
    if (line[0] == 'N') record.inputs.emplace_back(value);
    if (line[0] == 'A') record.assembler_files.emplace_back(value);
    if (line[0] == 'C') record.source_command.emplace_back(value);
    if (line[0] == 'P') record.precompiled = value;
    if (line[0] == 'T') record.list_token = value;
    if (line[0] == 'R') record.is_restored = true;
    if (line[0] == 'E') record.is_settled = true;
    if (line[0] == 'W') record.messages.append(value).append("\n");
  }
  if (record.output.path.empty()) return std::nullopt;
  return record;
}

std::optional<Record> Record::load(const Layout& layout, const std::string& output) {
  if (!layout.is_in_build(output)) return std::nullopt;
  return parse(try_read_file(record_path(layout, output)).value_or(""));
}

}  // namespace kgen
