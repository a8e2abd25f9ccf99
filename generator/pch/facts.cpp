#include "generator/pch/facts.h"

#include "generator/build_dir/sorted_table.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {

std::string precompiled_path(const Layout& layout, Hash id) {
  return layout.in_state(state::precompiled, to_hex(id) + "/prefix.pch");
}

std::string planned_precompiled(const Layout& layout, const std::string& output) {
  const Strings fields =
      split(find_in_table(layout.in_state(state::precompiled_plan), output).value_or(""), "\t");
  if (fields.empty()) return {};
  const std::string& header = fields.at(0);
  if (fields.size() == 1) return header;
  const std::string dyndep = try_read_file(fields[1].substr(0, fields[1].rfind('.'))).value_or("");
  return contains(dyndep, file_name_of(parent_of(header))) ? header : "";
}

std::string defined_name(const std::string& flag) {
  return flag.starts_with("-D") ? flag.substr(2, flag.find_first_of("=(") - 2) : "";
}

Strings floating_flags(const Strings& command) {
  Strings flags;
  for (const Strings& group : group_flags(command)) {
    if (is_floating_flag(group[0])) flags.push_back(group[0]);
  }
  return flags;
}

void PrecompiledFacts::save() const {
  std::string text = "P" + parent + "\nO" + obstacle + "\nD" + to_hex(digest) + "\n";
  if (is_toolchain_only) text += "T\n";
  for (const std::string& file : files) text += "R" + file + "\n";
  for (const std::string& header : headers) text += "H" + header + "\n";
  for (const std::string& flag : flags) text += "F" + flag + "\n";
  write_file(file_for(path), text);
}

std::optional<PrecompiledFacts> PrecompiledFacts::load(const std::string& path) {
  const std::optional<std::string> text = try_read_file(file_for(path));
  if (!text) return std::nullopt;
  PrecompiledFacts facts{.path = path};
  for (const std::string& line : split(*text, "\n")) {
    if (line[0] == 'P') facts.parent = line.substr(1);
    if (line[0] == 'O') facts.obstacle = line.substr(1);
    if (line[0] == 'D') facts.digest = from_hex(line.substr(1));
    if (line[0] == 'T') facts.is_toolchain_only = true;
    if (line[0] == 'R') facts.files.insert(facts.files.end(), line.substr(1));
    if (line[0] == 'H') facts.headers.push_back(line.substr(1));
    if (line[0] == 'F') facts.flags.push_back(line.substr(1));
  }
  return facts;
}

}  // namespace kgen
