#include "generator/pch/facts.h"

#include "generator/build_dir/sorted_table.h"
#include "rules/base/files.h"
#include "rules/base/packed_file.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {

constexpr std::string_view facts_mark = "kgen precompiled facts 3";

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

void PrecompiledFacts::save() const { write_file(file_for(path), pack(facts_mark, *this)); }

std::optional<PrecompiledFacts> PrecompiledFacts::load(const std::string& path) {
  if (path.empty()) return std::nullopt;
  auto facts = unpack<PrecompiledFacts>(facts_mark, try_read_file(file_for(path)).value_or(""));
  if (facts) facts->path = path;
  return facts;
}

}  // namespace kgen
