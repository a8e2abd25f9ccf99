#include "generator/state/record.h"

#include <fmt/format.h>

#include "rules/system/files.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

// A line is a letter for its field, then the field's text.
void add_line(std::string& text, char field, std::string_view value) {
  text.append(1, field).append(value).append("\n");
}

void add_use(std::string& text, char field, const FileUse& use) {
  add_line(text, field, to_hex(use.identity) + to_hex(use.content) + use.path);
}

FileUse parse_use(std::string_view text) {
  constexpr size_t digits = 16;
  FileUse use;
  if (text.size() < 2 * digits) return use;
  use.identity = from_hex(text.substr(0, digits));
  use.content = from_hex(text.substr(digits, digits));
  use.path = text.substr(2 * digits);
  return use;
}

std::string system_set_path(const Layout& layout, const std::string& name) {
  return layout.build_dir + "/.kgen/system-headers/" + name;
}

}  // namespace

std::string records_folder(const Layout& layout) { return layout.build_dir + "/.kgen/records"; }

std::string record_name(std::string_view output) { return to_hex(hash_of(output)); }

std::string record_path(const Layout& layout, const std::string& output) {
  return join_path(records_folder(layout),
                   record_name(relative_path(layout.absolute(output), layout.build_dir)));
}

void Record::save(const Layout& layout) const {
  std::string text;
  add_use(text, 'O', output);
  for (const FileUse& use : made) add_use(text, 'M', use);
  for (const FileUse& use : files) add_use(text, 'F', use);
  add_use(text, 'H', {"", 0, command});
  add_line(text, 'S', system_set);
  for (const std::string& folder : include_dirs) add_line(text, 'I', folder);
  for (const std::string& file : assembler_files) add_line(text, 'A', file);
  for (const std::string& argument : source_command) add_line(text, 'C', argument);
  add_line(text, 'P', precompiled);
  add_line(text, 'T', list_token);
  if (is_restored) add_line(text, 'R', "");
  add_line(text, 'D', std::to_string(settled_at));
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
    if (line[0] == 'F') record.files.push_back(parse_use(value));
    if (line[0] == 'S') record.system_set = value;
    if (line[0] == 'I') record.include_dirs.emplace_back(value);
    if (line[0] == 'A') record.assembler_files.emplace_back(value);
    if (line[0] == 'C') record.source_command.emplace_back(value);
    if (line[0] == 'P') record.precompiled = value;
    if (line[0] == 'T') record.list_token = value;
    if (line[0] == 'R') record.is_restored = true;
    if (line[0] == 'D') record.settled_at = parse_integer(value).value_or(0);
    if (line[0] == 'W') record.messages.append(value).append("\n");
  }
  if (record.output.path.empty()) return std::nullopt;
  return record;
}

std::optional<Record> Record::load(const Layout& layout, const std::string& output) {
  if (!layout.is_in_build(output)) return std::nullopt;
  return parse(try_read_file(record_path(layout, output)).value_or(""));
}

std::string save_system_set(const Layout& layout, const std::vector<FileUse>& headers) {
  if (headers.empty()) return {};
  std::string text;
  for (const FileUse& header : headers) add_use(text, 'F', header);
  std::string name = to_hex(hash_of(text));
  if (!is_file(system_set_path(layout, name))) write_file(system_set_path(layout, name), text);
  return name;
}

std::optional<std::vector<FileUse>> load_system_set(const Layout& layout, const std::string& name) {
  const std::optional<std::string> text = try_read_file(system_set_path(layout, name));
  if (!text) return std::nullopt;
  std::vector<FileUse> headers;
  for (const std::string& line : split(*text, "\n")) headers.push_back(parse_use(line.substr(1)));
  return headers;
}

}  // namespace kgen
