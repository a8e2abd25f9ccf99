#include "generator/ninja/manifest.h"

#include <fmt/format.h>

#include <cctype>

#include "generator/build_dir/adopted_paths.h"
#include "generator/build_dir/depfile.h"
#include "generator/graph/parts.h"
#include "generator/ninja/source_goals.h"
#include "generator/ninja/step_rule.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

using ninja::escape;
using ninja::escape_arguments;
using ninja::Expression;
using ninja::Paths;

// Ninja hands a command to the shell as one argument, which Linux caps at 128 KiB.
constexpr size_t longest_command = 30'000;

// Ninja loads an edge faster for each variable less, so a rule with this many steps is written once
// for each architecture.
constexpr size_t steps_worth_rules_by_arch = 256;

Paths one(const std::string& path) { return {&path, 1}; }

size_t total_size(const Strings& paths) {
  size_t size = 0;
  for (const std::string& path : paths) size += path.size() + 3;
  return size;
}

class ManifestWriter {
 public:
  ManifestWriter(const Graph& graph, const Project& project, const Toolchain& toolchain,
                 const Layout& layout, const ManifestOptions& options)
      : graph_(graph),
        project_(project),
        toolchain_(toolchain),
        layout_(layout),
        options_(options) {}

  std::string write() {
    text_.reserve(graph_.steps.size() * 260 + graph_.rules.size() * 900);
    write_preamble();
    if (options_.only_goals.empty()) {
      source_goals_ = write_source_goals(writer_, graph_, project_, layout_);
    }
    write_ladders();
    // Ninja starts ready edges in the order of the manifest, or from 1.12 on breaks ties by it.
    std::map<int, std::vector<const Step*>, std::greater<>> by_priority;
    for (const Step& step : graph_.steps) {
      by_priority[step.priority].push_back(&step);
      ++step_counts_[step.rule->number];
    }
    for (const auto& [priority, steps] : by_priority) {
      for (const Step* step : steps) write_step(*step);
    }
    for (const Dyndep& dyndep : graph_.dyndeps) write_dyndep_edges(dyndep);
    if (options_.only_goals.empty()) {
      write_aliases();
    } else {
      writer_.default_(options_.only_goals);
    }
    return std::move(text_);
  }

 private:
  struct WrittenRule {
    Expression arguments;
    bool reads_chip = false;
    // Without and with a response file.
    std::array<std::string, 2> names;
  };

  std::string alias(const std::string& name) const { return join_path(options_.prefix, name); }

  std::string pool_name(std::string_view name) const {
    if (options_.prefix.empty() || name.empty() || name == "console") return std::string(name);
    // The other build's own edges share it.
    if (is_adopted_ && project_.pools.contains(std::string(name))) return std::string(name);
    // A pool's name holds few characters; the hash keeps `a/b` apart from `ab`.
    std::string prefix = options_.prefix;
    const auto is_odd = [](unsigned char letter) {
      return std::isalnum(letter) == 0 &&
             !contains("_.-", std::string(1, static_cast<char>(letter)));
    };
    if (std::erase_if(prefix, is_odd) > 0) prefix += to_hex(hash_of(options_.prefix));
    return fmt::format("{}.{}", prefix, name);
  }

  void write_preamble() {
    text_.append(manifest_mark).append(". Edit the project's kgen.yaml, not this file.\n");
    writer_.variable("ninja_required_version", {"1.10"});
    if (options_.prefix.empty() && layout_.build_dir != layout_.ninja_dir) {
      writer_.variable("builddir", escape(layout_.relative(layout_.build_dir)));
    }
    writer_.variable("kgen", escape_arguments({options_.kgen}));
    // An edge that does not set one of these would see a parent build's.
    for (const char* name : {"arch", "chip", "cuid", "also", "depfile", "deps", "dyndep",
                             "generator", "restat", "rspfile", "rspfile_content"}) {
      writer_.variable(name, {});
    }
    for (const auto& [name, depth] : project_.pools) writer_.pool(pool_name(name), depth);
    for (const auto& [name, depth] : graph_.pools) writer_.pool(pool_name(name), depth);
    if (options_.only_goals.empty()) write_check();
  }

  void write_check() {
    Strings by_hand = options_.regenerate;
    by_hand.at(0) = "kgen";
    const std::string command = escape_arguments(options_.regenerate).text;
    const std::string advice = "cd " + escape_arguments({layout_.ninja_dir}).text + " && " +
                               escape_arguments(by_hand).text;
    Strings say{"printf", "error: kgen is no longer at %s\\nhint: run: %s\\n", options_.kgen,
                replace_all(advice, "$$", "$")};
    // Without a shell between them, kgen can end when Ninja does.
    writer_.rule("kgen_regenerate",
                 {fmt::format("test -x $kgen || {{ {}; exit 1; }}; exec {}",
                              escape_arguments(say).text, command)},
                 {.description = {"$label"}, .generator = true, .restat = true});
    // It is never made, so the check always runs.
    const std::string always = layout_.in_state(state::always);
    writer_.build(one(always), "phony");
    writer_.build(one(options_.path), "kgen_regenerate", {},
                  {.implicit = one(always), .variables = {{"label", escape(check_label)}}});
  }

  void write_ladders() {
    if (options_.ladders.empty()) return;
    // A generator's output needs no entry in Ninja's log to be up to date, and outlasts a clean.
    writer_.rule("kgen_rung", {"touch $out"}, {.description = {"$label"}, .generator = true});
    for (const Ladder& ladder : options_.ladders) {
      Paths below = ladder.foot;
      for (const std::string& rung : ladder.rungs) {
        // An edge without variables would take the file's empty `generator` for its own.
        writer_.build(one(rung), "kgen_rung", {},
                      {.order_only = below, .variables = {{"label", {"KGEN"}}}});
        below = one(rung);
      }
      last_rungs_[ladder.top].push_back(ladder.rungs.back());
    }
  }

  const WrittenRule& rule_for(const Step& step, const Arch* arch, size_t& variant) {
    const Recipe& recipe = step.rule->recipe;
    WrittenRule& rule =
        arch != nullptr ? arch_rules_[{step.rule, arch}] : rules_[step.rule->number];
    if (rule.arguments.text.empty()) {
      rule.arguments = action_arguments(*step.rule, toolchain_, build_dir_, arch);
      rule.reads_chip =
          arch == nullptr &&
          std::ranges::find(recipe.command, Slot::chip, &Argument::slot) != recipe.command.end();
    }
    const size_t size = rule.arguments.text.size() + 2 * total_size(step.inputs) +
                        total_size(step.also_reads) + total_size(cache_role_of(step).spec);
    variant = size > longest_command ? 1 : 0;
    std::string& name = rule.names.at(variant);
    if (!name.empty()) return rule;

    name = fmt::format("{}_{}", step.rule->action, ++rule_count_);
    ninja::RuleOptions options{.description = {fmt::format("{} $label", recipe.title)},
                               .depfile = {"$out" + std::string(depfile_suffix)},
                               .restat = true,
                               .deps = "gcc"};
    if (variant == 1) {
      options.rspfile = {"$out" + std::string(response_file_suffix)};
      options.rspfile_content = rule.arguments;
    }
    writer_.rule(
        name, {"$kgen action " + (variant == 1 ? "@" + options.rspfile.text : rule.arguments.text)},
        options);
    return rule;
  }

  void write_step(const Step& step) {
    size_t variant = 0;
    const bool has_arch_rule = step_counts_[step.rule->number] >= steps_worth_rules_by_arch;
    const WrittenRule& rule = rule_for(step, has_arch_rule ? step.arch : nullptr, variant);
    edge_.variables.clear();
    label_.clear();
    append_subject(label_, step);
    edge_.variables.emplace_back("label", escape(label_));
    if (step.arch != nullptr && !has_arch_rule)
      edge_.variables.emplace_back("arch", shell_word(*step.arch));
    if (rule.reads_chip) edge_.variables.emplace_back("chip", Expression{step.arch->id.chip});
    if (step.cuid != 0) edge_.variables.emplace_back("cuid", Expression{to_hex(step.cuid)});
    const CacheRole& role = cache_role_of(step);
    Expression also;
    if (!step.also_reads.empty()) also.text = "--also " + escape_arguments(step.also_reads).text;
    if (!role.spec.empty()) also.text += " --with " + escape_arguments(role.spec).text;
    if (!also.text.empty()) edge_.variables.emplace_back("also", std::move(also));

    implicit_ = step.also_reads;
    order_only_.clear();
    if (step.precompiled != nullptr) {
      order_only_.push_back(role.precompiled_gate.empty() ? step.precompiled->output
                                                          : role.precompiled_gate);
    }
    if (step.order_only_deps != nullptr) add_order_only(*step.order_only_deps);
    if (const auto rungs = last_rungs_.find(&step); rungs != last_rungs_.end()) {
      append(order_only_, rungs->second);
    }
    if (!role.entry.empty()) implicit_.push_back(role.entry);
    edge_.dyndep = role.dyndep != nullptr ? role.dyndep->path : "";
    if (role.dyndep != nullptr) order_only_.push_back(edge_.dyndep);
    edge_.implicit = implicit_;
    edge_.order_only = order_only_;
    edge_.implicit_outputs = step.also_writes;
    edge_.pool = pool_name(step.pool);
    writer_.build(one(step.output), rule.names.at(variant),
                  role.dyndep != nullptr ? Paths() : Paths(step.inputs), edge_);
  }

  void write_dyndep_edges(const Dyndep& dyndep) {
    // Behind a phony edge, the file outlasts `ninja -t clean`, and so `ninja -n` can read it.
    writer_.build(one(dyndep.path), "phony", one(dyndep.writer->output));
    for (size_t number = 0; number < dyndep.precompiled.size(); ++number) {
      writer_.build(one(precompiled_gate(dyndep.path, number)), "phony", {},
                    {.order_only = one(dyndep.path), .dyndep = dyndep.path});
    }
  }

  const Expression& shell_word(const Arch& arch) {
    const auto [entry, is_new] = arch_words_.try_emplace(&arch);
    if (is_new) entry->second = escape_arguments({arch.text});
    return entry->second;
  }

  // A depfile cannot tell Ninja that such a file was read, so any change of it counts.
  void add_order_only(const Strings& files) {
    for (const std::string& file : files) {
      (fits_depfile(file) ? order_only_ : implicit_).push_back(file);
    }
  }

  void write_alias(const std::string& name, const Strings& paths) {
    const std::string path = alias(name);
    // An output that has its target's name serves as the alias.
    if (has(paths, path)) return;
    writer_.build(one(path), "phony", paths);
  }

  void write_part_aliases(const std::map<std::string_view, Strings>& arch_aliases) {
    std::map<std::string_view, Strings> by_arch;
    Strings fixed;
    for (const Part& part : parts_of(graph_)) {
      const std::string_view arch =
          part.arch != nullptr ? part.arch->file_name : std::string_view();
      (part.artifact->target->has_fixed_archs ? fixed : by_arch[arch]).emplace_back(part.path);
    }
    Strings selected;
    for (const auto& [arch, paths] : by_arch) {
      // Ninja then has only one long list to load.
      const auto same = arch_aliases.find(arch);
      const std::string name = alias(std::string(arch));
      const bool is_listed =
          same != arch_aliases.end() && same->second == paths && !has(paths, name);
      append(selected, is_listed ? Strings{name} : paths);
    }
    write_alias(std::string(parts_alias), selected);
    write_alias(std::string(fixed_parts_alias), fixed);
  }

  // A parent without a `default` builds all that nothing needs, and with it the check for a
  // second time and the steps that a cache would spare. Two edges that need each other are never
  // built.
  void hide_from_parent(Strings paths) {
    append(paths, source_goals_);
    if (graph_.dyndeps.empty()) paths.clear();
    paths.emplace_back("build.ninja");
    for (const Dyndep& dyndep : graph_.dyndeps) {
      for (const auto& [output, input] : dyndep.inputs) paths.push_back(input);
      append(paths, dyndep.precompiled);
    }
    const std::string first = layout_.in_state(state::hidden, "1");
    paths.push_back(layout_.in_state(state::hidden, "2"));
    writer_.build(one(first), "phony", paths);
    writer_.build(one(paths.back()), "phony", one(first));
  }

  void write_aliases() {
    std::map<std::string_view, Strings> by_arch;
    std::unordered_map<const Target*, Strings> by_target;
    Strings installed;
    for (const Arch* arch : project_.selection) by_arch[arch->file_name];
    for (const Artifact& artifact : graph_.artifacts) {
      by_target[artifact.target].push_back(artifact.path);
      if (!artifact.output->install_path.empty()) installed.push_back(artifact.path);
      if (artifact.output->arch != nullptr) {
        by_arch[artifact.output->arch->file_name].push_back(artifact.path);
        continue;
      }
      for (const ArchFile& file : artifact.code_objects) {
        by_arch[file.arch->file_name].push_back(file.path);
      }
    }
    Strings all;
    for (const Target& target : project_.targets) {
      Strings& paths = by_target[&target];
      // Building a target also builds what it loads at run time.
      for (const Dependency& dependency : target.common->deps) {
        const bool is_loaded = is_among(target.kind, kinds::host) && dependency.named &&
                               !is_among(dependency.target->kind, kinds::host) &&
                               !has(paths, alias(target.name));
        if (is_loaded && !paths.empty()) paths.push_back(alias(dependency.target->name));
      }
      write_alias(target.name, paths);
      all.push_back(alias(target.name));
      if (has(paths, all.back())) append(all, paths);
    }
    for (const auto& [name, paths] : by_arch) write_alias(std::string(name), paths);
    write_part_aliases(by_arch);
    write_alias("all", all);
    if (!options_.prefix.empty()) {
      Strings inner_goals{alias(std::string(parts_alias)), alias(std::string(fixed_parts_alias))};
      for (const auto& [name, paths] : by_arch) inner_goals.push_back(alias(std::string(name)));
      return hide_from_parent(std::move(inner_goals));
    }

    // It is never made, so it always runs, even beside a folder named `install`.
    const std::string installing = layout_.in_state(state::installing);
    writer_.rule("kgen_install", escape_arguments(options_.install), {.description = {"$label"}});
    writer_.build(one(installing), "kgen_install", installed,
                  {.variables = {{"label", {"INSTALL"}}}});
    write_alias("install", {installing});
    writer_.default_(one(alias("all")));
  }

  const Graph& graph_;
  const Project& project_;
  const Toolchain& toolchain_;
  const Layout& layout_;
  const ManifestOptions& options_;
  std::string build_dir_ = layout_.relative(layout_.build_dir);
  bool is_adopted_ = is_adopted(layout_.build_dir);
  std::string text_;
  ninja::Writer writer_{text_, 0};
  std::vector<WrittenRule> rules_{graph_.rules.size()};
  std::map<std::pair<const Rule*, const Arch*>, WrittenRule> arch_rules_;
  std::vector<size_t> step_counts_ = std::vector<size_t>(graph_.rules.size());
  size_t rule_count_ = 0;
  std::unordered_map<const Arch*, Expression> arch_words_;
  Strings source_goals_;
  std::unordered_map<const Step*, Strings> last_rungs_;
  // Reused for every edge.
  ninja::BuildOptions edge_;
  Strings implicit_;
  Strings order_only_;
  std::string label_;
};

}  // namespace

std::string write_manifest(const Graph& graph, const Project& project, const Toolchain& toolchain,
                           const Layout& layout, const ManifestOptions& options) {
  return ManifestWriter(graph, project, toolchain, layout, options).write();
}

}  // namespace kgen
