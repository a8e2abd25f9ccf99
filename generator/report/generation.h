// What a run of kgen chose, kept so that a later one can say what has changed.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"

namespace kgen {

// By what users call each, such as "the variant".
using BuildChoices = std::map<std::string, std::string>;

struct Generation {
  // Of a tool, by its name.
  struct ToolState {
    std::string path;
    Hash identity = 0;

    bool operator==(const ToolState&) const = default;
    void serialize(auto& members) { members(path, identity); }
  };
  struct Command {
    Strings arguments;
    // What kgen's action is told.
    Strings spec;

    void serialize(auto& members) { members(arguments, spec); }
  };
  struct PlannedStep {
    // A step's output is named after its command, so this is its `step_key`.
    Hash key = 0;
    size_t command = 0;
    Hash inputs = 0;

    void serialize(auto& members) { members(key, command, inputs); }
  };

  BuildChoices choices;
  std::map<std::string, ToolState, std::less<>> tools;
  std::vector<Command> commands;
  // Sorted by key when loaded.
  std::vector<PlannedStep> steps;

  void serialize(auto& members) { members(choices, tools, commands, steps); }

  // The newest first: the last one, and the one that was last built before it.
  static std::vector<Generation> load_all(const Layout& layout);
};

// The same for a step after its command has changed.
Hash step_key(const Step& step);
Hash hash_of_inputs(const Step& step);
// Without its files, its architecture and the flags that choose the form of its output.
bool is_setting(const Argument& argument);
std::map<std::string, Generation::ToolState, std::less<>> tool_states(const Toolchain& toolchain);
// The names of those that a rule depends on.
Strings tools_of(const Rule& rule);

// The bytes to save.
std::string pack_generation(const BuildChoices& choices, const Toolchain& toolchain,
                            const Graph& graph);
// Returns the choices of the generation before it; none if they cannot differ.
BuildChoices save_generation(const Layout& layout, const std::string& packed);

}  // namespace kgen
