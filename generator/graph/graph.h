// The steps of a build. Paths are as commands spell them.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "generator/graph/step_context.h"
#include "generator/graph/step_spec.h"
#include "generator/graph/step_traits.h"
#include "generator/project/project.h"
#include "rules/tools/clang.h"

namespace kgen {

// All that steps have in common when they differ only in their files and architecture.
struct Rule {
  // The action's name, and the fields of its spec.
  std::string_view action;
  Strings spec;
  Recipe recipe;
  // Those that follow from the recipe are set when the rule joins the graph.
  StepTraits traits;
  // Whether the command reads sources and their headers, and whether for the host.
  bool parses = false;
  bool is_host_pass = false;
  // No part of the hash, since it does not change the output.
  Execution execution;
  Hash hash = 0;
  size_t number = 0;

  template <typename Spec>
  static Rule of(Spec spec, Recipe recipe) {
    constexpr bool is_pure = requires { Spec::is_pure; };
    return {Spec::action, write_fields(std::move(spec)), std::move(recipe), {.is_pure = is_pure}};
  }

  template <typename Spec>
  bool is() const {
    return action == Spec::action;
  }
};

// One source under one set of options, for any number of architectures.
struct Compilation {
  const Source* source = nullptr;
  std::string path;
  // The `public` settings of dependencies, which come before the source's own.
  const Values* inherited = nullptr;
  CompileOptions options;
  const Rule* rule = nullptr;
  // Whether `rule` is only the front end.
  bool splits = false;
  Strings inputs;
  Strings leading_includes;
  // A guess at the milliseconds that its code takes, beyond parsing the headers.
  int code_cost = 0;
  // Why it can use no precompiled header, if so.
  std::string obstacle;
};

struct Step;

// A file in which one step tells Ninja, during the build, whether others need their inputs.
struct Dyndep {
  std::string path;
  const Step* writer = nullptr;
  // Each output, and the input that it needs when the cache lacks it.
  std::vector<std::pair<std::string, std::string>> inputs;
  // The headers behind its gates, in their order.
  Strings precompiled;
};

// A phony edge that needs a precompiled header only if this dyndep file says so.
std::string precompiled_gate(const std::string& dyndep, size_t number);

// A step's part in looking a result up in a compiler cache. Apart, since most steps have none.
struct CacheRole {
  // More fields of the action's spec, which differ from step to step.
  Strings spec;
  // The cache's answer. The step follows it, and runs again when it changes.
  std::string entry;
  // Names the step's inputs, if it needs them.
  const Dyndep* dyndep = nullptr;
  // What the step waits for in place of its precompiled header.
  std::string precompiled_gate;
};

struct Step {
  const Rule* rule = nullptr;
  std::string output;
  Strings inputs;
  // Read, but not among the command's inputs.
  Strings also_reads;
  Strings also_writes;
  // Generated files that must exist first; the depfile tells which of them were read.
  const Strings* order_only_deps = nullptr;
  const Arch* arch = nullptr;
  // What progress lines call it: a source or a target.
  std::string label;
  Hash cuid = 0;
  std::string_view pool;
  // The first that asked for it.
  const Target* target = nullptr;
  const Compilation* compilation = nullptr;
  // The step that precompiles its headers. It is no part of the command, so that a new choice of
  // precompiled headers recompiles nothing.
  const Step* precompiled = nullptr;
  // Among steps that are ready, the higher starts first.
  int priority = 0;
  // Only other steps read its output, which therefore lies compressed in the build folder.
  bool is_compressed = false;
  CacheRole* cache_role = nullptr;
};

struct ArchFile {
  const Arch* arch = nullptr;
  std::string path;
};

struct Artifact {
  const Target* target = nullptr;
  const Output* output = nullptr;
  std::string path;
  // The loadable code that it is or holds.
  std::vector<ArchFile> code_objects;
  // Under `rdc`, its bundle; in a reference build, the object in which the driver links the same.
  std::string linked_across_sources;
  // The folders of its run path that installing takes out.
  Strings build_run_path;
};

struct Graph {
  std::deque<Rule> rules;
  std::deque<Step> steps;
  std::deque<Compilation> compilations;
  std::deque<Dyndep> dyndeps;
  std::deque<CacheRole> cache_roles;
  std::vector<Artifact> artifacts;
  // Written when generating, by path.
  std::map<std::string, std::string> files;
  // The same, but only where there is none yet, since a step takes the file over.
  std::map<std::string, std::string> initial_files;
  // For `describe`: the steps of one target that another had planned first, as that one would have.
  std::map<std::string, Step> shared_steps;
  // Absolute: programs that planning ran, and files that it had them read.
  Strings watched;
  // Beside the project's own, by name.
  std::map<std::string, int> pools;
  // Whether a program was looked up in PATH.
  bool searched_path = false;
  // What `order_only_deps` and `inherited` point into.
  std::deque<Strings> order_only_lists;
  std::deque<Values> inherited_settings;
  std::deque<Source> generated_sources;
};

// Each step by the files that it writes.
std::unordered_map<std::string_view, const Step*> makers_in(const Graph& graph);
// Empty for a step without one.
const CacheRole& cache_role_of(const Step& step);
// The step's own command, as the action runs it.
Strings command_of(const Recipe& recipe, const Step& step);
// As progress lines show it: the recipe's title, then the subject, such as "gfx90a k.hip".
std::string step_name(const Step& step);
void append_subject(std::string& text, const Step& step);

}  // namespace kgen
