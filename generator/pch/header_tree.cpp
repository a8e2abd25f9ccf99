// The leading includes of all sources with like flags form a tree. A precompiled header is made
// where that pays. The choice is only advice: the compile action checks that a header still fits
// before it uses it.
#include "generator/pch/header_tree.h"

#include <limits>
#include <utility>

#include "generator/pch/facts.h"
#include "generator/pch/header_choice.h"
#include "generator/pch/header_cost.h"
#include "generator/pch/include_order.h"
#include "generator/pch/leading_includes.h"
#include "generator/pch/parse_costs.h"
#include "generator/pch/precompile.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// A header, after the defines and include folders that it is the first to need.
struct Link {
  Strings flags;
  std::string header;
  Hash hash = 0;
  // For a precompiled header that ends here.
  Candidate candidate;
};

struct Group {
  // The flags that its sources cannot differ in.
  Strings fixed_flags;
  const Strings* order_only_deps = nullptr;
  // Those that all of them have after all.
  std::optional<Strings> common_flags;
  int size = 0;
  // How many of them start with each standard header.
  std::map<std::string, int> popularity;
};

struct Chain {
  Group* group = nullptr;
  Hash group_hash = 0;
  Strings flags;
  SearchPath path;
  IncludeOrder includes{{}};
  std::vector<Link> links;
  int cost = 0;
};

struct TreeNode {
  const TreeNode* parent = nullptr;
  const Chain* chain = nullptr;
  // How many of the chain's links lead here.
  size_t depth = 0;
  const Step* first_use = nullptr;
  Hash hash = 0;
  // In a debug build, all stay chosen.
  Candidate candidate;
  // Its own step, or that of the nearest chosen node above.
  const Step* step = nullptr;
};

// Parents come before their children.
using Tree = std::deque<TreeNode>;

class HeaderPlanner {
 public:
  explicit HeaderPlanner(GraphBuilder& builder, IncludeScanner& scanner)
      : builder_(builder), scanner_(scanner), costs_(scanner) {}

  void plan() {
    std::vector<Step*> compiles;
    for (Step& step : builder_.graph.steps) {
      if (step.compilation == nullptr) continue;
      step.priority = -1'000'000;
      if (step.compilation->obstacle.empty()) compiles.push_back(&step);
    }
    std::vector<Chain*> chains;
    chains.reserve(compiles.size());
    for (const Step* step : compiles) chains.push_back(&chain_for(*step));

    // By pass, and by whether it is for debug builds.
    std::map<std::pair<std::string_view, bool>, Tree> trees;
    std::vector<const TreeNode*> leaves;
    for (size_t index = 0; index < compiles.size(); ++index) {
      Step& step = *compiles[index];
      Chain& chain = *chains[index];
      const bool for_host = step.compilation->options.for_host;
      if (chain.links.empty()) link_headers(chain, for_host);
      const std::string_view pass = for_host ? std::string_view() : step.arch->text;
      leaves.push_back(insert(trees[{pass, step.compilation->options.debug}], chain, step,
                              hash_of(pass, chain.group_hash)));
      // A host pass has the most code besides the kernels.
      step.priority +=
          chain.cost + step.compilation->code_cost + (for_host ? header_cost::wrapper : 0);
    }
    for (auto& [key, tree] : trees) {
      std::vector<Candidate*> candidates;
      for (TreeNode& node : tree) candidates.push_back(&node.candidate);
      if (!key.second) choose_headers(candidates, most_precompiled_headers);
      for (TreeNode& node : tree) add_step(node);
    }
    for (size_t index = 0; index < compiles.size(); ++index) {
      compiles[index]->precompiled = leaves[index]->step;
    }
  }

 private:
  Chain& chain_for(const Step& step) {
    const Compilation& compilation = *step.compilation;
    const auto [entry, is_new] = chains_.try_emplace({&compilation, step.order_only_deps});
    Chain& chain = entry->second;
    if (!is_new) return chain;

    const CompileOptions& options = compilation.options;
    auto [fixed, floating] = SharedFlags::of(options);
    chain.flags = std::move(floating);
    const Strings facts{options.standard, options.optimize,
                        std::to_string(options.code_object_version)};
    const Hash switches = (options.for_host ? 1U : 0U) + (options.rdc ? 2U : 0U) +
                          (options.device_libs ? 4U : 0U) + (options.versionless ? 8U : 0U) +
                          (options.debug ? 16U : 0U);
    chain.group_hash = hash_of(fixed, hash_of(facts, hash_of(options.prefix_maps, switches)));
    if (step.order_only_deps != nullptr)
      chain.group_hash = hash_of(*step.order_only_deps, chain.group_hash);

    Group& group = *(chain.group = &groups_[chain.group_hash]);
    if (!group.common_flags) {
      group = {std::move(fixed), step.order_only_deps, options.debug ? Strings() : chain.flags};
    }
    std::erase_if(*group.common_flags,
                  [&](const std::string& flag) { return !has(chain.flags, flag); });

    chain.path = SearchPath::of(options.flags.words());
    // Debug information shows which header a compile used. That must not depend on other sources,
    // nor on what this one held when the build was generated.
    chain.includes =
        IncludeOrder(options.debug ? Strings{"<hip/hip_runtime.h>"} : compilation.leading_includes);
    ++group.size;
    for (const std::string& header : chain.includes.standard) ++group.popularity[header];
    return chain;
  }

  // What all sources have comes first, then what saves most by being shared.
  static Strings sharing_order(const Chain& chain) {
    Strings standard(chain.includes.standard.begin(), chain.includes.standard.end());
    std::ranges::sort(standard, {}, [&](const std::string& header) {
      const int sources = chain.group->popularity.at(header);
      const int worth = sources == chain.group->size
                            ? std::numeric_limits<int>::max()
                            : sources * header_cost::of_runtime_header(header);
      return std::pair<int, std::string_view>(-worth, header);
    });
    Strings headers = chain.includes.rocm;
    append(headers, standard);
    append(headers, chain.includes.rest);
    return headers;
  }

  void link_headers(Chain& chain, bool for_host) {
    const bool has_wrapper = !has(chain.group->fixed_flags, "-nogpuinc");
    chain.cost = has_wrapper ? header_cost::wrapper : 0;
    chain.links.push_back({.flags = *chain.group->common_flags, .candidate = {.cost = chain.cost}});
    Strings loose = chain.flags;
    std::erase_if(loose, [&](const std::string& flag) { return has(chain.links[0].flags, flag); });

    using Owner = Candidate::Owner;
    Owner owner = Owner::runtime;
    int runtime_cost = chain.cost;
    costs_.start(chain.path);
    for (std::string& header : sharing_order(chain)) {
      Link link{.header = std::move(header)};
      if (!is_define(link.header)) chain.cost += costs_.add(link.header);
      if (is_project_header(link.header)) {
        owner = Owner::project;
        std::erase_if(loose, [&](const std::string& flag) {
          const bool is_needed =
              flag.starts_with("-I") ||
              scanner_.mentions(scanner_.closure(link.header, chain.path), defined_name(flag));
          if (is_needed) link.flags.push_back(flag);
          return is_needed;
        });
      } else if (!IncludeOrder({link.header}).is_runtime_only()) {
        owner = std::max(owner, Owner::library);
      }
      if (owner == Owner::runtime) runtime_cost = chain.cost;
      link.candidate = {
          .owner = owner, .cost = chain.cost, .base_cost = for_host ? 0 : runtime_cost};
      if (owner != Owner::runtime)
        link.candidate.witness_cost = header_cost::of_witness(chain.cost, owner == Owner::project);
      chain.links.push_back(std::move(link));
    }
    for (Link& link : chain.links) link.hash = hash_of(link.flags, hash_of(link.header));
  }

  const TreeNode* insert(Tree& tree, const Chain& chain, const Step& step, Hash hash) {
    const Layout& layout = builder_.layout;
    const bool is_edited_by_hand =
        !step.compilation->options.debug &&
        !is_inside(layout.absolute(step.compilation->path), layout.build_dir);
    TreeNode* node = nullptr;
    for (size_t depth = 1; depth <= chain.links.size(); ++depth) {
      const Link& link = chain.links[depth - 1];
      hash = hash * 0x9E3779B97F4A7C15U + link.hash;
      TreeNode*& child = nodes_[hash];
      if (child == nullptr) {
        child = &tree.emplace_back(TreeNode{node, &chain, depth, &step, hash, link.candidate});
        child->candidate.parent = node != nullptr ? &node->candidate : nullptr;
        child->candidate.number = tree.size() - 1;
      }
      node = child;
      node->candidate.can_wait = ++node->candidate.uses == 1 && is_edited_by_hand;
    }
    return node;
  }

  void add_step(TreeNode& node) {
    const TreeNode* above = node.parent;
    while (above != nullptr && !above->candidate.chosen) above = above->parent;
    node.step = above != nullptr ? above->step : nullptr;
    const Candidate& candidate = node.candidate;
    if (!candidate.chosen) return;

    const Chain& chain = *node.chain;
    Strings needed;
    Strings headers;
    for (size_t index = 0; index < node.depth; ++index) {
      append(needed, chain.links[index].flags);
      if (index >= (above != nullptr ? above->depth : 1)) {
        headers.push_back(chain.links[index].header);
      }
    }
    CompileOptions options = node.first_use->compilation->options;
    const Flags all = std::exchange(options.flags, {});
    for (size_t index = 0; index < all.words().size(); ++index) {
      const std::string& flag = all.words()[index];
      if (!has(chain.flags, flag) || has(needed, flag)) options.flags.add(flag, all.origin(index));
    }
    const std::string& source = node.first_use->compilation->path;
    const PrecompileSpec spec{
        headers, !has(all.words(), "-nogpuinc"),
        !options.optimize.empty() && options.optimize != "0" && !has(all.words(), "-O0"),
        candidate.can_wait ? source : ""};
    Rule rule = Rule::of(spec, precompile(builder_.toolchain, options));
    rule.parses = true;
    rule.is_host_pass = options.for_host;
    Step step{.rule = builder_.add_rule(std::move(rule)),
              .output = precompiled_path(builder_.layout, node.hash),
              .order_only_deps = chain.group->order_only_deps,
              .arch = options.for_host ? nullptr : node.first_use->arch,
              .label = headers.empty() ? "the HIP wrapper" : headers.back(),
              .pool = node.first_use->pool,
              .target = node.first_use->target,
              .priority = 1 + candidate.uses * candidate.own_cost()};
    if (node.step != nullptr) step.inputs.push_back(node.step->output);
    node.step = &builder_.graph.steps.emplace_back(std::move(step));
  }

  GraphBuilder& builder_;
  IncludeScanner& scanner_;
  ParseCosts costs_;
  std::map<std::pair<const Compilation*, const Strings*>, Chain> chains_;
  std::unordered_map<Hash, Group> groups_;
  std::unordered_map<Hash, TreeNode*> nodes_;
};

}  // namespace

SharedFlags SharedFlags::of(const CompileOptions& options) {
  const Strings& words = options.flags.words();
  const auto undefines = [](const std::string& flag) { return flag.starts_with("-U"); };
  const bool order_matters = std::ranges::any_of(words, undefines) || has(words, "-include");
  SharedFlags flags;
  for (const Strings& group : group_flags(words)) {
    const bool floats = is_floating_flag(group[0]) && !order_matters &&
                        !is_for_toolchain(defined_name(group[0])) &&
                        !(options.debug && group[0].starts_with("-I"));
    append(floats ? flags.floating : flags.fixed, group);
  }
  return flags;
}

void plan_precompiled_headers(GraphBuilder& builder, IncludeScanner& scanner) {
  HeaderPlanner(builder, scanner).plan();
}

}  // namespace kgen
