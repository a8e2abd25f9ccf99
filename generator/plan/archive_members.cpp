#include "generator/plan/archive_members.h"

#include <fmt/format.h>

#include <set>

#include "rules/base/paths.h"

namespace kgen {

void rename_repeated_members(Planner& planner, const Output& archive,
                             std::vector<HostFile>& files) {
  std::set<std::string> names;
  for (const HostFile& file : files) names.emplace(file_name_of(file.path));
  std::set<std::string> seen;
  for (auto& [input, type] : files) {
    if (type == FileType::archive || seen.emplace(file_name_of(input)).second) continue;
    std::string name;
    for (int number = 2; name.empty() || !names.insert(name).second; ++number) {
      name = fmt::format("{}.{}.o", stem_of(input), number);
    }
    input = planner.add(planner.step(CopySpec(), {.title = "COPY"}, {input}, archive.arch,
                                     planner.intermediate(planner.path(archive), name)));
  }
}

}  // namespace kgen
