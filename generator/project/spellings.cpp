#include "generator/project/spellings.h"

#include "rules/base/paths.h"

namespace kgen {

void Spellings::note(const std::string& absolute, Location where, std::string_view folder,
                     std::string_view written) {
  for (; is_inside(written, "..") && folder != "/"; folder = parent_of(folder)) {
    written.remove_prefix(std::min(written.find_first_not_of('/', 2), written.size()));
  }
  spellings_.try_emplace(
      hash_of(absolute, where.offset),
      Spelling{std::string(written.starts_with('/') ? "" : folder), std::string(written)});
}

std::optional<std::string> Spellings::of(const std::string& absolute, Location where,
                                         std::string_view from) const {
  const auto found = spellings_.find(hash_of(absolute, where.offset));
  if (found == spellings_.end()) return std::nullopt;
  const auto& [base, rest] = found->second;
  if (base.empty()) return rest;
  const std::string start = relative_path(base, from);
  return rest.empty() ? start : join_path(start, rest);
}

}  // namespace kgen
