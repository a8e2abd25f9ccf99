#include "generator/plan/ready_code.h"

#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/source_error.h"
#include "rules/amdgpu/code_object.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/tools/bundler.h"

namespace kgen {
namespace {

bool is_linked(const Source* source) {
  return source->language == Language::bundle || source->language == Language::code_object;
}

std::string add_checked(Planner& planner, Recipe recipe, std::string input, const Arch* arch,
                        std::string output) {
  const Content* content = planner.target().content_for(arch);
  CodeObjectSpec spec{
      limits_of(content != nullptr ? *content->settings : planner.target().settings())};
  return planner.add(planner.step(std::move(spec), std::move(recipe), {std::move(input)}, arch,
                                  std::move(output)));
}

}  // namespace

std::optional<std::vector<TargetId>> prebuilt_ids(Planner& planner, const Source& source) {
  if (is_made(planner, source.path)) return std::nullopt;
  const auto [entry, is_new] = planner.prebuilt_ids.try_emplace(source.path);
  if (!is_new) return entry->second;
  planner.graph.watched.push_back(source.path);
  try {
    if (language_of_file(source.path) == Language::bundle) {
      planner.require(planner.toolchain.program(Tool::bundler).problem, source.where);
      return entry->second = list_bundle(planner.toolchain, source.path);
    }
    if (const auto id = read_code_object(read_file(source.path)).target) entry->second = {*id};
    return entry->second;
  } catch (const Failure& failure) {
    refuse(source, failure.what(),
           failure.hint.empty() ? "name an AMDGPU code object or an offload bundle" : failure.hint);
  }
}

bool is_ready_code(const Unit& unit) {
  const auto linked = std::ranges::find_if(unit.sources, is_linked);
  if (linked == unit.sources.end()) return false;
  if (std::ranges::all_of(unit.sources, is_linked) && unit.libraries.empty()) return true;
  refuse(**linked, "this code is already linked, and cannot be linked with more",
         "give it a target of its own, or set 'per_source: true'");
}

std::string plan_ready_code(Planner& planner, const Unit& unit, std::string output) {
  const Source* chosen = nullptr;
  for (const Source* source : unit.sources) {
    const auto ids = prebuilt_ids(planner, *source);
    if (ids &&
        std::ranges::none_of(*ids, [&](const TargetId& id) { return id.serves(unit.arch->id); })) {
      continue;
    }
    if (chosen != nullptr) {
      refuse(*source, fmt::format("two sources hold linked code for {}", unit.arch->text),
             "keep one, or set 'per_source: true'");
    }
    chosen = source;
  }
  if (chosen == nullptr) return {};
  std::string path = planner.file(chosen->path, chosen->where);
  if (chosen->language == Language::bundle) {
    return plan_unbundle(planner, path, unit.arch, std::move(output));
  }
  return add_checked(planner, {.title = "COPY", .makes = FileType::code_object}, std::move(path),
                     unit.arch, std::move(output));
}

std::string plan_unbundle(Planner& planner, const std::string& bundle, const Arch* arch,
                          std::string output) {
  return add_checked(planner, unbundle(planner.toolchain), bundle, arch, std::move(output));
}

}  // namespace kgen
