#include "generator/report/generation.h"

#include "rules/base/files.h"
#include "rules/base/packed_file.h"

namespace kgen {
namespace {

constexpr std::string_view format_mark = "kgen generation 1";
constexpr StatePath last_generation{".kgen/generation"};
constexpr StatePath built_generation{".kgen/generation-built"};

constexpr const char* own_name = "kgen";
constexpr const char* libraries_name = "the device libraries";
constexpr const char* folders_name = "the toolchain's header folders";

std::optional<Generation> load(const std::string& path) {
  std::optional<Generation> generation =
      unpack<Generation>(format_mark, try_read_file(path).value_or(""));
  if (!generation) return std::nullopt;
  std::erase_if(generation->steps, [&](const Generation::PlannedStep& step) {
    return step.command >= generation->commands.size();
  });
  std::ranges::sort(generation->steps, {}, &Generation::PlannedStep::key);
  return generation;
}

FileTime modified(const std::string& path) {
  return status_of(path).value_or(FileStatus()).modified;
}

}  // namespace

std::vector<Generation> Generation::load_all(const Layout& layout) {
  std::vector<Generation> all;
  for (const StatePath path : {last_generation, built_generation}) {
    if (std::optional<Generation> one = load(path.in(layout.build_dir)))
      all.push_back(std::move(*one));
  }
  return all;
}

Hash step_key(const Step& step) {
  Hash key = hash_of(step.label, hash_of(step.rule->action, step.rule->is_host_pass ? 1 : 0));
  key = hash_of(step.rule->recipe.title, key);
  if (step.arch != nullptr) key = hash_of(step.arch->text, key);
  return step.target != nullptr ? hash_of(step.target->name, key) : key;
}

Hash hash_of_inputs(const Step& step) { return hash_of(step.also_reads, hash_of(step.inputs)); }

bool is_setting(const Argument& argument) { return argument.slot == Slot::none; }

std::map<std::string, Generation::ToolState, std::less<>> tool_states(const Toolchain& toolchain) {
  const DeviceLibraries& libraries = toolchain.device_libraries;
  std::map<std::string, Generation::ToolState, std::less<>> tools{
      {own_name, {"", hash_of(KGEN_VERSION)}},
      {libraries_name, {libraries.folder, libraries.identity}},
      {folders_name, {"", hash_of(toolchain.system_include_dirs)}}};
  for (size_t index = 0; index < tool_names.size(); ++index) {
    const Program& program = toolchain.programs.at(index);
    tools.emplace(tool_names.at(index), Generation::ToolState{program.path, program.identity});
  }
  return tools;
}

Strings tools_of(const Rule& rule) {
  Strings names{own_name};
  for (const Tool tool : rule.recipe.tools)
    names.emplace_back(tool_names.at(static_cast<size_t>(tool)));
  if (rule.recipe.reads_device_libraries) names.emplace_back(libraries_name);
  if (rule.parses) names.emplace_back(folders_name);
  return names;
}

std::string pack_generation(const BuildChoices& choices, const Toolchain& toolchain,
                            const Graph& graph) {
  Generation generation{choices, tool_states(toolchain)};
  for (const Rule& rule : graph.rules) {
    Generation::Command& command = generation.commands.emplace_back();
    command.spec = rule.spec;
    for (const Argument& argument : rule.recipe.command) {
      if (is_setting(argument)) command.arguments.push_back(argument.text);
    }
  }
  generation.steps.reserve(graph.steps.size());
  for (const Step& step : graph.steps) {
    generation.steps.push_back({step_key(step), step.rule->number, hash_of_inputs(step)});
  }
  return pack(format_mark, generation);
}

BuildChoices save_generation(const Layout& layout, const std::string& packed) {
  const std::string path = last_generation.in(layout.build_dir);
  const std::optional<std::string> before = try_read_file(path);
  if (before == packed) return {};
  if (before && modified(state::records.in(layout.build_dir)) >= modified(path)) {
    move_file(path, built_generation.in(layout.build_dir));
  }
  write_file(path, packed);
  return unpack<Generation>(format_mark, before.value_or("")).value_or(Generation()).choices;
}

}  // namespace kgen
