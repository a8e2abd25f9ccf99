#include "generator/report/verified_files.h"

#include <fmt/format.h>

namespace kgen {
std::vector<VerifiedFile> verified_files(const Graph& built, const Graph& reference,
                                         const std::vector<const Target*>& targets) {
  const auto our_makers = makers_in(built);
  const auto their_makers = makers_in(reference);
  std::vector<VerifiedFile> files;
  for (size_t index = 0; index < built.artifacts.size(); ++index) {
    const Artifact& ours = built.artifacts[index];
    const Artifact& theirs = reference.artifacts.at(index);
    if (!has(targets, ours.target) || !is_among(ours.target->kind, kinds::compiled)) continue;
    if (!ours.output->link_to.empty()) continue;
    const std::string& name = ours.output->path;
    if (!ours.linked_across_sources.empty()) {
      files.push_back({name + " (device code)", ours.path, ours.linked_across_sources,
                       theirs.linked_across_sources});
    }
    const Step& last = *their_makers.at(theirs.path);
    const Recipe& recipe = last.rule->recipe;
    const bool joins_objects = has(recipe.tools, Tool::lld) || recipe.makes == FileType::archive;
    if (!is_among(ours.target->kind, kinds::host) || !joins_objects) {
      files.push_back({name, ours.path, ours.path, theirs.path});
      continue;
    }
    for (size_t number = 0; number < last.inputs.size(); ++number) {
      const std::string& object = last.inputs[number];
      const auto maker = their_makers.find(object);
      if (maker == their_makers.end()) continue;
      if (maker->second->rule->recipe.makes == FileType::archive) continue;
      files.push_back({fmt::format("{} ({})", name, maker->second->label), ours.path,
                       our_makers.at(ours.path)->inputs.at(number), object});
    }
  }
  return files;
}

}  // namespace kgen
