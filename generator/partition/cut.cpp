#include "generator/partition/cut.h"

#include <algorithm>
#include <utility>

#include "generator/partition/ir_module.h"
#include "generator/partition/part_text.h"

namespace kgen {
namespace {

using ir::Entity;
using ir::Id;
using Sort = Entity::Sort;

// Each kernel that uses such a variable has its own.
constexpr int lds_address_space = 3;

bool is_discardable(const Entity& global) {
  return global.is_local() || global.linkage.starts_with("linkonce") ||
         global.linkage == "available_externally";
}

class Cutter {
 public:
  Cutter(const ir::Module& module, const CutOptions& options)
      : module_(module), options_(options), is_root_(module.entities.size()) {
    for (const std::vector<Id>* list : {&module.used, &module.compiler_used}) {
      for (const Id id : *list) is_root_[id] = true;
    }
    for (Id id = 0; id < module.entities.size(); ++id) {
      is_root_[id] = at(id).is_defined && (is_root_[id] || is_exported(at(id)));
    }
  }

  Strings cut() {
    std::vector<std::vector<Id>> roots = roots_by_part();
    const auto has_kernel = [&](const std::vector<Id>& ids) {
      return std::ranges::any_of(ids, [&](Id id) { return at(id).sort == Sort::kernel; });
    };
    if (std::ranges::count_if(roots, has_kernel) < 2) return {};

    const PartWriter writer(module_, options_.module_id);
    Strings texts(options_.count);
    std::vector<Id> imported;
    for (size_t index = 1; index < roots.size(); ++index) {
      const Part part = gather(roots[index], false);
      for (const auto& [id, form] : part.globals) {
        const bool is_import = form == Form::declaration || form == Form::foldable_declaration;
        if (is_import && at(id).sort == Sort::variable) append_new(imported, id);
      }
      texts[index] = writer.write(part);
    }
    // The optimiser would drop a variable that only other parts use.
    std::erase_if(imported,
                  [&](Id id) { return is_root_[id] && at(id).is_externally_initialized; });
    sort_by_name(imported);
    append(roots[0], imported);
    Part first = gather(roots[0], true);
    for (const Id id : imported) append_new(first.compiler_used, id);
    texts[0] = writer.write(first);
    return texts;
  }

 private:
  const Entity& at(Id id) const { return module_.entities[id]; }

  bool is_exported(const Entity& global) const {
    if (global.sort == Sort::kernel || global.linkage == "appending") return true;
    if (is_discardable(global) || global.address_space == lds_address_space) return false;
    if (options_.exports == Exports::all_but_hidden) return !contains(global.visibility, "hidden");
    return options_.exports == Exports::everything || global.sort == Sort::variable;
  }

  void sort_by_name(std::vector<Id>& ids) const {
    std::ranges::sort(ids, {}, [&](Id id) { return at(id).name; });
  }

  std::vector<std::vector<Id>> roots_by_part() const {
    std::vector<std::vector<Id>> roots(options_.count);
    for (Id id = 0; id < module_.entities.size(); ++id) {
      if (!is_root_[id]) continue;
      const bool is_free = at(id).sort == Sort::kernel && !needs_first_part(id);
      roots[is_free ? part_of_kernel(at(id).name, options_.count) : 0].push_back(id);
    }
    for (std::vector<Id>& ids : roots) sort_by_name(ids);
    return roots;
  }

  // A function has one address, and a call through a pointer gets the registers that the functions
  // of its own module need. A weak function that is exported may be replaced by the link.
  bool needs_first_part(Id kernel) const {
    return std::ranges::any_of(gather({kernel}, false).globals, [&](const PartGlobal& global) {
      const Entity& entity = at(global.id);
      const bool is_replaceable = options_.exports == Exports::everything &&
                                  entity.sort == Sort::function && entity.linkage == "weak";
      return global.form != Form::declaration && (entity.uses_function_pointers || is_replaceable);
    });
  }

  Form form_of_variable(const Entity& variable, bool is_first) const {
    if (variable.address_space == lds_address_space) return Form::unchanged;
    if (variable.is_local()) {
      return variable.is_constant && variable.has_unnamed_address ? Form::unchanged : Form::shared;
    }
    if (variable.linkage.starts_with("linkonce") || variable.linkage.starts_with("weak")) {
      return Form::shared;
    }
    if (is_first) return Form::unchanged;
    return variable.is_constant && !variable.is_externally_initialized ? Form::foldable_declaration
                                                                       : Form::declaration;
  }

  Form form_of(Id id, bool is_own_root, bool is_first) const {
    const Entity& global = at(id);
    if (!global.is_defined || global.linkage == "available_externally") return Form::unchanged;
    if (global.sort == Sort::variable) return form_of_variable(global, is_first);
    if (global.sort == Sort::kernel) return is_own_root ? Form::unchanged : Form::declaration;
    // A kernel's registers and stack are counted over the callees that are generated with it.
    const bool keeps_linkage = is_own_root || (is_first && options_.exports == Exports::everything);
    return keeps_linkage || global.is_local() ? Form::unchanged : Form::internal_copy;
  }

  // In the order of first mention, which no edit elsewhere in the module can change.
  Part gather(const std::vector<Id>& roots, bool is_first) const {
    std::vector<bool> is_own_root(module_.entities.size());
    for (const Id id : roots) is_own_root[id] = true;
    std::vector<bool> is_seen(module_.entities.size());
    Part part;
    std::vector<Id> pending;
    const auto reach = [&](Id id) {
      if (is_seen[id] || !at(id).is_global()) return;
      is_seen[id] = true;
      const Form form = form_of(id, is_own_root[id], is_first);
      part.globals.push_back({id, form});
      if (form != Form::declaration) pending.push_back(id);
    };
    for (const Id root : roots) {
      for (reach(root); !pending.empty();) {
        const Entity& user = at(pending.back());
        pending.pop_back();
        const auto known = std::ssize(pending);
        for (const ir::Mention& mention : user.mentions) {
          if (mention.role == ir::Mention::Role::name) reach(mention.target);
        }
        std::reverse(pending.begin() + known, pending.end());
      }
    }
    for (const auto& [all, own] : {std::pair(&module_.used, &part.used),
                                   std::pair(&module_.compiler_used, &part.compiler_used)}) {
      std::ranges::copy_if(*all, std::back_inserter(*own), [&](Id id) { return is_own_root[id]; });
      sort_by_name(*own);
    }
    return part;
  }

  const ir::Module& module_;
  const CutOptions& options_;
  // What some part must hold, whether or not anything uses it.
  std::vector<bool> is_root_;
};

}  // namespace

Strings cut_module(std::string_view text, const CutOptions& options) {
  const std::optional<ir::Module> module = ir::read_module(text);
  return module ? Cutter(*module, options).cut() : Strings();
}

size_t part_of_kernel(std::string_view name, size_t count) { return hash_of(name) % count; }

}  // namespace kgen
