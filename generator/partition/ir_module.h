// The top level of a module of LLVM IR, as LLVM prints it: what it defines, and what names what.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace kgen::ir {

// An index into Module::entities.
using Id = std::uint32_t;

// A place in an entity's text that a part may spell in another way.
struct Mention {
  enum class Role : std::uint8_t {
    name,
    // Of the node that holds the source offset of an inline `asm`.
    source_offset,
    // The clause, or the empty place for one. It has no target.
    comdat
  };

  size_t offset = 0;
  size_t size = 0;
  Id target = 0;
  Role role = Role::name;
};

struct Entity {
  // An alias of a function counts as a function.
  enum class Sort : std::uint8_t { kernel, function, variable, type, attributes, metadata };

  Sort sort = Sort::metadata;
  // Without its sigil, and with its quotes.
  std::string_view name;
  // What follows the name and `=`; of a defined function or a variable, what follows `visibility`.
  std::string_view text;
  // In the order of the text.
  std::vector<Mention> mentions;

  // The rest is for kernels, functions and variables. The linkage of a plain definition is "".
  std::string_view linkage;
  // With `dso_local`, and with a space at the end unless it is empty.
  std::string_view visibility;
  bool is_defined = false;
  bool is_alias = false;
  bool has_comdat = false;
  // It calls through a pointer, or lets the address of a function out.
  bool uses_function_pointers = false;

  bool is_constant = false;
  bool has_unnamed_address = false;
  // The host may write it.
  bool is_externally_initialized = false;
  int address_space = 0;
  // Where a variable's type ends in `text`.
  size_t type_end = 0;

  bool is_global() const { return sort <= Sort::variable; }
  bool is_local() const { return linkage == "internal" || linkage == "private"; }
};

// Its views point into the text that it was read from.
struct Module {
  // The lines that name the source and the target.
  std::vector<std::string_view> header;
  std::vector<Entity> entities;
  std::vector<Id> named_metadata;
  // `%0` may be a type or a value, so no mention leads to these.
  std::vector<Id> numbered_types;
  // The members of `llvm.used` and of `llvm.compiler.used`.
  std::vector<Id> used;
  std::vector<Id> compiler_used;
};

// Nothing for a module that is only right as a whole: it has assembly that names symbols or keeps
// state, an alias of a variable, or a line of an unknown form.
std::optional<Module> read_module(std::string_view text);

}  // namespace kgen::ir
