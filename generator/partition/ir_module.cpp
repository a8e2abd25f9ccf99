#include "generator/partition/ir_module.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "generator/partition/ir_text.h"
#include "rules/base/text.h"

namespace kgen::ir {
namespace {

using Sort = Entity::Sort;
using Role = Mention::Role;

constexpr auto linkages = std::to_array<std::string_view>(
    {"private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
     "common", "appending", "extern_weak", "external"});
constexpr auto visibilities = std::to_array<std::string_view>({"dso_local", "hidden", "protected"});
// With these, an inline `asm` depends on more than its own function.
constexpr auto far_reaching_assembly = std::to_array<std::string_view>(
    {"@", ".incbin", ".include", ".macro", ".set", ".equ", ".globl", ".global"});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view first_word(std::string_view text) { return text.substr(0, text.find(' ')); }

bool starts_with_one_of(std::string_view text, const auto& words) {
  return std::ranges::find(words, first_word(text)) != words.end() && contains(text, " ");
}

// Moves the words that open `text` to their own members.
void read_linkage(Entity& global) {
  std::string_view& text = global.text;
  if (starts_with_one_of(text, linkages)) {
    global.linkage = first_word(text);
    text.remove_prefix(global.linkage.size() + 1);
  }
  const std::string_view before = text;
  while (starts_with_one_of(text, visibilities)) text.remove_prefix(text.find(' ') + 1);
  global.visibility = before.substr(0, before.size() - text.size());
}

// `clause` is `comdat` with the separator before it.
void mention_comdat(Entity& global, std::string_view line, std::string_view clause, size_t from) {
  const size_t start = line.find(clause, from);
  global.has_comdat = start != npos;
  if (!global.has_comdat) {
    global.mentions.push_back({from, 0, 0, Role::comdat});
    return;
  }
  size_t end = start + clause.size();
  if (line.substr(end).starts_with("($")) end = end_of_name(line, end + 2) + 1;
  global.mentions.push_back({start, end - start, 0, Role::comdat});
}

class Reader {
 public:
  std::optional<Module> read(std::string_view text) {
    while (!text.empty()) {
      const bool has_body = text.starts_with("define ");
      const size_t end = has_body ? text.find("\n}\n") : text.find('\n');
      if (end == npos) return std::nullopt;
      const size_t size = end + (has_body ? 2 : 0);
      if (!add(text.substr(0, size))) return std::nullopt;
      text.remove_prefix(size + 1);
    }
    for (Entity& entity : module_.entities) {
      if (!find_mentions(entity)) return std::nullopt;
    }
    module_.used = take_members("@llvm.used");
    module_.compiler_used = take_members("@llvm.compiler.used");
    return std::move(module_);
  }

 private:
  bool add(std::string_view item) {
    if (item.starts_with("source_filename ") || item.starts_with("target ")) {
      module_.header.push_back(item);
      return true;
    }
    // A part has comdats of its own, and its globals have other uses.
    if (item.empty() || item[0] == ';' || item[0] == '$' || item.starts_with("uselistorder")) {
      return true;
    }
    if (item.starts_with("define ") || item.starts_with("declare ")) return add_function(item);
    if (item.starts_with("attributes ")) item.remove_prefix(item.find(' ') + 1);
    const std::string_view key = item.substr(0, end_of_name(item, 1));
    if (key.size() < 2 || !item.substr(key.size()).starts_with(" = ")) return false;
    const auto id = static_cast<Id>(module_.entities.size());
    Entity& entity = add_entity(key, item.substr(key.size() + 3));
    switch (key[0]) {
      case '@':
        return read_variable(entity);
      case '%':
        entity.sort = Sort::type;
        if (is_digit(key[1])) module_.numbered_types.push_back(id);
        return true;
      case '#':
        entity.sort = Sort::attributes;
        return true;
      case '!':
        if (!is_digit(key[1])) module_.named_metadata.push_back(id);
        return true;
      default:
        return false;
    }
  }

  Entity& add_entity(std::string_view key, std::string_view text) {
    ids_.emplace(key, static_cast<Id>(module_.entities.size()));
    return module_.entities.emplace_back(Entity{.name = key.substr(1), .text = text});
  }

  bool add_function(std::string_view item) {
    const size_t sigil = find_outside_brackets(item, '@', 0);
    if (sigil == item.size()) return false;
    const std::string_view key = item.substr(sigil, end_of_name(item, sigil + 1) - sigil);
    Entity& function = add_entity(key, item.substr(item.find(' ') + 1));
    function.is_defined = item.starts_with("define ");
    const bool is_kernel = contains(item.substr(0, sigil), " amdgpu_kernel ");
    function.sort = is_kernel ? Sort::kernel : Sort::function;
    if (!function.is_defined) return true;
    read_linkage(function);
    const std::string_view head = function.text.substr(0, function.text.find('\n'));
    mention_comdat(function, head, " comdat",
                   find_outside_brackets(head, ' ', find_outside_brackets(head, '@', 0)));
    // Another part could not name it.
    return !is_kernel || !function.is_local();
  }

  static bool read_variable(Entity& variable) {
    variable.sort = Sort::variable;
    read_linkage(variable);
    variable.is_defined = !variable.linkage.starts_with("extern");
    const std::string_view text = variable.text;
    for (size_t at = 0; at < text.size();) {
      const std::string_view word = first_word(text.substr(at));
      at += word.size() + 1;
      if (word.ends_with("unnamed_addr")) variable.has_unnamed_address = true;
      if (word == "externally_initialized") variable.is_externally_initialized = true;
      if (word.starts_with("addrspace(")) {
        variable.address_space = std::stoi(std::string(word.substr(word.find('(') + 1)));
      }
      if (word == "alias") {
        variable.sort = Sort::function;
        variable.is_alias = true;
        return true;
      }
      if (word == "global" || word == "constant") {
        variable.is_constant = word == "constant";
        variable.type_end = end_of_type(text, at);
        mention_comdat(variable, text, ", comdat", find_outside_brackets(text, ',', at));
        return true;
      }
    }
    return false;
  }

  bool find_mentions(Entity& entity) {
    const std::string_view text = entity.text;
    for (size_t at = 0; at < text.size();) {
      const char letter = text[at];
      size_t end = at + 1;
      if (letter == '"') {
        end = end_of_string(text, at);
        if (entity.is_global() && is_far_reaching_assembly(text, at, end)) return false;
      } else if (letter == '@' || letter == '%' || letter == '!' || letter == '#') {
        end = end_of_name(text, at + 1);
        if (!mention(entity, at, end)) return false;
      }
      at = end;
    }
    std::ranges::sort(entity.mentions, {}, &Mention::offset);
    return true;
  }

  static bool is_far_reaching_assembly(std::string_view text, size_t start, size_t end) {
    const std::string_view string = text.substr(start, end - start);
    return std::ranges::any_of(far_reaching_assembly,
                               [&](std::string_view part) { return contains(string, part); }) &&
           contains(line_around(text, start), " asm ");
  }

  bool mention(Entity& entity, size_t start, size_t end) {
    const std::string_view text = entity.text;
    const std::string_view key = text.substr(start, end - start);
    const bool is_called = end < text.size() && text[end] == '(';
    const bool is_number = key.size() > 1 && is_digit(key[1]);
    if (key[0] == '%' && is_called) entity.uses_function_pointers = true;
    // Of types only the named can be told from values, and only numbered metadata is mentioned.
    if (key[0] != '@' && is_number == (key[0] == '%')) return true;
    const auto found = ids_.find(key);
    if (found == ids_.end()) return key[0] == '%';
    const bool is_offset = key[0] == '!' && text.substr(0, start).ends_with("!srcloc ");
    entity.mentions.push_back(
        {start, key.size(), found->second, is_offset ? Role::source_offset : Role::name});
    const Sort sort = module_.entities[found->second].sort;
    if (entity.is_alias) return sort == Sort::function || sort == Sort::type;
    if (sort == Sort::function && !is_called && !entity.uses_function_pointers) {
      entity.uses_function_pointers = !is_dead_store(text, line_around(text, start));
    }
    return true;
  }

  // Each part makes such a list anew, so the module's own defines nothing.
  std::vector<Id> take_members(std::string_view key) {
    std::vector<Id> members;
    const auto found = ids_.find(key);
    if (found == ids_.end()) return members;
    Entity& list = module_.entities[found->second];
    list.is_defined = false;
    for (const Mention& member : list.mentions) {
      if (member.role == Role::name) members.push_back(member.target);
    }
    return members;
  }

  Module module_;
  // By sigil and name.
  std::unordered_map<std::string_view, Id> ids_;
};

}  // namespace

std::optional<Module> read_module(std::string_view text) { return Reader().read(text); }

}  // namespace kgen::ir
