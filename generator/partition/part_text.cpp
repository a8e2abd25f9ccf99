#include "generator/partition/part_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace kgen {
namespace {

using ir::Entity;
using ir::Id;
using Role = ir::Mention::Role;
using Sort = Entity::Sort;

// Without quotes, and without the numbers by which LLVM tells equal names apart.
std::string stem_of_name(std::string_view name) {
  if (name.starts_with('"')) name = name.substr(1, name.size() - 2);
  while (true) {
    const size_t last = name.find_last_not_of("0123456789");
    if (last == std::string_view::npos) return "unnamed";
    if (name[last] != '.' || last + 1 == name.size()) return std::string(name);
    name = name.substr(0, last);
  }
}

class Text {
 public:
  Text(const ir::Module& module, const Part& part,
       const std::unordered_map<Id, std::string>& shared_names)
      : module_(module), part_(part), spellings_(module.entities.size()) {
    name_globals(shared_names);
  }

  std::string write() {
    std::string metadata;
    std::string types;
    for (const Id id : module_.named_metadata) write_definition(metadata, "!", id);
    for (const Id id : module_.numbered_types) write_definition(types, "%", id);
    std::string globals;
    for (const PartGlobal& global : part_.globals) write_global(globals, global);
    write_list(globals, "llvm.used", part_.used);
    write_list(globals, "llvm.compiler.used", part_.compiler_used);
    // The list grows as its members mention others.
    for (size_t next = 0; next < mentioned_.size();) {
      const Id id = mentioned_[next++];
      std::string& out = at(id).sort == Sort::type ? types : metadata;
      if (at(id).sort == Sort::attributes) out += "attributes ";
      out.append(spellings_[id]).append(" = ");
      write_text(out, at(id));
    }
    std::string text;
    for (const std::string_view line : module_.header) text.append(line).append("\n");
    return text.append(types).append(comdats_).append(globals).append(metadata);
  }

 private:
  const Entity& at(Id id) const { return module_.entities[id]; }

  void name_globals(const std::unordered_map<Id, std::string>& shared_names) {
    std::unordered_set<std::string_view> fixed;
    for (const auto& [id, form] : part_.globals) {
      if (!at(id).is_local()) fixed.insert(at(id).name);
    }
    std::unordered_map<std::string, int> counts;
    for (const auto& [id, form] : part_.globals) {
      if (!at(id).is_local()) {
        spellings_[id] = fmt::format("@{}", at(id).name);
      } else if (form == Form::shared) {
        spellings_[id] = shared_names.at(id);
      } else {
        const std::string stem = stem_of_name(at(id).name);
        std::string name;
        while (name.empty() || fixed.contains(name)) {
          const int number = counts[stem]++;
          name = number == 0 ? stem : fmt::format("{}.{}", stem, number);
        }
        spellings_[id] = fmt::format("@\"{}\"", name);
      }
    }
  }

  const std::string& spell(Id id) {
    std::string& spelling = spellings_[id];
    if (!spelling.empty()) return spelling;
    // Debug information may name what the part does not hold.
    if (at(id).is_global()) return spelling = "poison";
    mentioned_.push_back(id);
    const Sort sort = at(id).sort;
    const char* start = sort == Sort::type ? "%type." : sort == Sort::attributes ? "#" : "!";
    return spelling = start + std::to_string(numbers_[sort]++);
  }

  // Writes `text` up to `end`, and ends the line.
  void write_text(std::string& out, const Entity& entity, std::string_view comdat = {},
                  size_t end = std::string_view::npos) {
    size_t done = 0;
    for (const ir::Mention& mention : entity.mentions) {
      if (mention.offset >= end) break;
      out.append(entity.text.substr(done, mention.offset - done));
      done = mention.offset + mention.size;
      if (mention.role == Role::name) {
        out += spell(mention.target);
      } else if (mention.role == Role::comdat) {
        out += comdat;
      } else {
        // Statements that had different offsets must stay different, or they could be merged.
        const auto entry =
            source_offsets_.emplace(mention.target, source_offsets_.size() + 1).first;
        out += fmt::format("!{{i64 {}}}", entry->second);
      }
    }
    out.append(entity.text.substr(done, end - done)).append("\n");
  }

  void write_definition(std::string& out, std::string_view sigil, Id id) {
    out.append(sigil).append(at(id).name).append(" = ");
    write_text(out, at(id));
  }

  void write_declaration(std::string& out, Id id) {
    const Entity& global = at(id);
    if (global.sort == Sort::kernel) {
      // Only its address is used, so its parameters do not matter.
      out += fmt::format("declare {}amdgpu_kernel void {}()\n", global.visibility, spellings_[id]);
      return;
    }
    out += fmt::format("{} = external {}", spellings_[id], global.visibility);
    write_text(out, global, "", global.type_end);
    const size_t start = global.text.rfind(", align ");
    if (start == std::string_view::npos) return;
    const size_t end = global.text.find_first_of(",#", start + 1);
    out.insert(out.size() - 1, global.text.substr(start, end - start));
  }

  static std::string linkage_of(const Entity& global, Form form) {
    if (form == Form::internal_copy) return "internal ";
    if (form == Form::shared && global.is_local()) return "linkonce_odr hidden ";
    const std::string_view linkage =
        form == Form::foldable_declaration ? "available_externally" : global.linkage;
    return fmt::format("{}{}{}", linkage, linkage.empty() ? "" : " ", global.visibility);
  }

  void write_global(std::string& out, const PartGlobal& member) {
    const auto [id, form] = member;
    if (form == Form::declaration) return write_declaration(out, id);
    const Entity& global = at(id);
    const bool is_variable = global.sort == Sort::variable;
    if (is_variable || global.is_alias) {
      out.append(spellings_[id]).append(" = ");
    } else {
      out += global.is_defined ? "define " : "declare ";
    }
    out += linkage_of(global, form);
    // The members of a larger group could be in different parts, so each has a group of its own.
    const bool has_comdat = form == Form::shared ||
                            (form == Form::unchanged && global.has_comdat && !global.is_local());
    if (has_comdat) comdats_ += fmt::format("${} = comdat any\n", spellings_[id].substr(1));
    write_text(out, global, !has_comdat ? "" : is_variable ? ", comdat" : " comdat");
  }

  void write_list(std::string& out, std::string_view name, const std::vector<Id>& ids) const {
    if (ids.empty()) return;
    Strings members;
    for (const Id id : ids) {
      const int space = at(id).address_space;
      members.push_back(space == 0 ? "ptr " + spellings_[id]
                                   : fmt::format("ptr addrspacecast (ptr addrspace({}) {} to ptr)",
                                                 space, spellings_[id]));
    }
    out += fmt::format("@{} = appending global [{} x ptr] [{}], section \"llvm.metadata\"\n", name,
                       ids.size(), join(members, ", "));
  }

  const ir::Module& module_;
  const Part& part_;
  // With their sigils, by ID.
  Strings spellings_;
  // The types, attribute groups and metadata that the part needs.
  std::vector<Id> mentioned_;
  std::unordered_map<Sort, size_t> numbers_;
  std::unordered_map<Id, size_t> source_offsets_;
  std::string comdats_;
};

}  // namespace

PartWriter::PartWriter(const ir::Module& module, Hash module_id) : module_(module) {
  std::unordered_map<std::string, int> counts;
  for (Id id = 0; id < module.entities.size(); ++id) {
    const Entity& entity = module.entities[id];
    if (entity.sort != Sort::variable || !entity.is_local()) continue;
    const std::string stem = stem_of_name(entity.name);
    shared_names_[id] = fmt::format("@\"{}.part.{}.{}\"", stem, module_id, counts[stem]++);
  }
}

std::string PartWriter::write(const Part& part) const {
  return part.globals.empty() ? "" : Text(module_, part, shared_names_).write();
}

}  // namespace kgen
