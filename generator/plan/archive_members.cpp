#include "generator/plan/archive_members.h"

#include <fmt/format.h>

#include <set>

#include "rules/base/paths.h"

namespace kgen {

void rename_repeated_members(Planner& planner, const Output& archive, Strings& inputs) {
  std::set<std::string> names;
  for (const std::string& input : inputs) names.emplace(file_name_of(input));
  std::set<std::string> seen;
  for (std::string& input : inputs) {
    if (input.ends_with(".a") || seen.emplace(file_name_of(input)).second) continue;
    std::string name;
    for (int number = 2; name.empty() || !names.insert(name).second; ++number) {
      name = fmt::format("{}.{}.o", stem_of(input), number);
    }
    input = planner.add(planner.step(CopySpec(), {.title = "COPY"}, {input}, archive.arch,
                                     planner.intermediate(planner.path(archive), name)));
  }
}

}  // namespace kgen
