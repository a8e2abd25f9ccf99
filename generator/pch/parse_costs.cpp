#include "generator/pch/parse_costs.h"

#include <utility>
#include "generator/pch/header_cost.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"

namespace kgen {

void ParseCosts::start(const SearchPath& path) {
  ++opening_;
  libraries_ = {{.system = path.system}, hash_of(path.system)};
  project_ = {path, hash_of(path.project, libraries_.hash)};
}

int ParseCosts::add(const std::string& header) {
  const LookLog::Scope unlogged(nullptr);
  double cost = 0;
  for (std::vector<Header*> pending{&header_named(header, project_)}; !pending.empty();) {
    Header& next = *pending.back();
    pending.pop_back();
    if (std::exchange(next.opening, opening_) == opening_) continue;
    cost += next.cost;
    append(pending, next.includes);
  }
  return static_cast<int>(std::min(cost, header_cost::most));
}

ParseCosts::Header& ParseCosts::header_named(const std::string& name, const Search& search) {
  const bool is_system = is_system_header(name);
  const Search& own = is_system ? libraries_ : search;
  const std::string file = !is_system                ? normal_path(name)
                           : is_library_header(name) ? scanner_.locate(name, own.path)
                                                     : "";
  const auto [entry, is_new] = headers_.try_emplace(hash_of(file.empty() ? name : file, own.hash));
  Header& header = entry->second;
  if (!is_new) return header;
  if (file.empty()) {
    header.cost = header_cost::of_runtime_header(name);
    return header;
  }
  const IncludeScanner::File& text = scanner_.header_file(file);
  header.cost = header_cost::of_text(text.statements);
  for (const std::string& operand : text.includes) {
    const std::string found = scanner_.resolve(operand, file, own.path);
    if (!found.empty()) header.includes.push_back(&header_named(found, own));
  }
  return header;
}

}  // namespace kgen
