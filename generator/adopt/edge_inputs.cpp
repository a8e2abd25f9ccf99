#include "generator/adopt/edge_inputs.h"

#include <fmt/format.h>

#include "generator/deps/globs.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {

const EdgeInputs::Files& EdgeInputs::files_behind(std::string_view goal) {
  const auto entry = build_.manifest.makers.find(goal);
  static const Files none;
  if (entry == build_.manifest.makers.end()) return none;
  const auto& [name, maker] = *entry;
  const auto [known, is_new] = behind_.try_emplace(name);
  Files& files = known->second;
  if (!is_new) return files;
  if (maker->rule != nullptr) return files = {maker->outputs.empty() ? name : maker->outputs[0]};
  for (const Strings* inputs : {&maker->inputs, &maker->implicit, &maker->order_only}) {
    for (const std::string& input : *inputs) {
      const Files& deeper = files_behind(input);
      files.insert(deeper.begin(), deeper.end());
    }
  }
  return files;
}

// CMake gives each target a goal of its own, which mostly stands for nothing. Sources share a
// precompiled header only if they wait for the same goals, so equal ones get one spelling.
const Strings& EdgeInputs::simplest_spelling(const Strings& goals) {
  constexpr size_t most_files_named = 4;
  const Strings*& known = by_goals_[goals];
  if (known != nullptr) return *known;
  Files files;
  for (const std::string& goal : goals) {
    const Files& behind = files_behind(goal);
    files.insert(behind.begin(), behind.end());
  }
  const Strings spelling =
      files.size() > most_files_named ? goals : Strings(files.begin(), files.end());
  return *(known = &by_files_.try_emplace(std::move(files), spelling).first->second);
}

std::string EdgeInputs::read(ForeignCompile& compile) {
  const ninja::Edge& edge = *compile.edge;
  const ninja::Manifest& manifest = build_.manifest;
  if (edge.outputs.size() + edge.implicit_outputs.size() > 1) return "its edge has more outputs";
  if (is_inside(object_in_folder(compile, build_), "..")) {
    return "its object lies outside the build folder";
  }
  if (is_glob(compile.source)) return "its source's path would read as a glob";
  if (!edge.validations.empty()) return "its edge has validations";
  if (!edge.value("dyndep").empty()) return "Ninja learns its inputs late, as for C++ modules";

  Strings goals = edge.order_only;
  for (const Strings* inputs : {&edge.inputs, &edge.implicit}) {
    for (const std::string& input : *inputs) {
      const ninja::Edge* maker = manifest.maker_of(input);
      const bool is_source = input == normal_path(compile.source);
      if (maker != nullptr && maker->rule == nullptr && !is_file(join_path(build_.folder, input))) {
        return fmt::format("its input '{}' is a goal, and no file", input);
      }
      if (!is_source && input != compile.command->words[0]) compile.inputs.push_back(input);
      // Only under `after` may a file be missing while kgen generates.
      if (maker != nullptr && (!is_source || simplest_spelling(goals).empty())) {
        goals.push_back(input);
      }
    }
  }
  compile.after = simplest_spelling(goals);
  // A pool of depth 0 sets no limit.
  const std::string pool = edge.value("pool");
  if (!manifest.pools.contains(pool) || manifest.pools.at(pool).depth > 0) compile.pool = pool;
  return {};
}

}  // namespace kgen
