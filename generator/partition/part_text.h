// Writes one part of a module. Every number and suffix that LLVM counts over the whole module is
// counted again over the part, so that an edit elsewhere leaves its text alone.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "generator/partition/ir_module.h"
#include "rules/base/hash.h"

namespace kgen {

// How a part holds a kernel, function or variable.
enum class Form : std::uint8_t {
  unchanged,
  internal_copy,
  // Each part that uses the variable defines it, and the linker keeps one definition.
  shared,
  // Another part defines it.
  declaration,
  // The same, with a constant's value for the optimiser.
  foldable_declaration
};

struct PartGlobal {
  ir::Id id = 0;
  Form form = Form::unchanged;
};

struct Part {
  std::vector<PartGlobal> globals;
  // As in ir::Module.
  std::vector<ir::Id> used;
  std::vector<ir::Id> compiler_used;
};

class PartWriter {
 public:
  PartWriter(const ir::Module& module, Hash module_id);

  // "" for a part without globals.
  std::string write(const Part& part) const;

 private:
  const ir::Module& module_;
  // For each local variable, the name that it has in all parts if they share it.
  std::unordered_map<ir::Id, std::string> shared_names_;
};

}  // namespace kgen
