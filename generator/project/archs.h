// Architectures: families, the selection, folding, and the patterns that filter them.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "generator/project/values.h"
#include "generator/yaml/diagnostics.h"
#include "rules/amdgpu/target_id.h"
#include "rules/toolchain/toolchain.h"

namespace kgen {

struct Arch {
  TargetId id;
  // `$(target_id)`, `$(arch)` and `$(arch_name)`.
  std::string text;
  std::string file_name;
  std::string alias;
  Location where;
  // The selected IDs that it stands for: itself, or those folded into it.
  std::vector<TargetId> selected;
};

// Each target ID has one Arch, so pointers compare.
using Archs = std::vector<const Arch*>;

class ArchTable {
 public:
  ArchTable(const Values& top, std::vector<Value> features, const Toolchain& toolchain,
            Diagnostics& diagnostics);

  // Expands families, applies the variant's features, and drops repeats.
  Archs resolve(const std::vector<Value>& names, bool fold);
  // Whether the ID, family or pattern selects `arch`.
  bool matches(const Value& pattern, const Arch& arch) const;
  // Reports a pattern that can only be a slip of the pen.
  void check_pattern(const Value& pattern) const;
  Strings family_names() const;

 private:
  std::vector<Value> expand(const Value& name) const;
  void expand(const Value& name, Strings& open, std::vector<Value>& ids) const;
  TargetId checked_id(const Value& name) const;
  TargetId folded(const TargetId& id) const;
  std::string alias_of(const TargetId& id) const;

  const Values& top_;
  std::vector<Value> features_;
  const Toolchain& toolchain_;
  Diagnostics& diagnostics_;
  // By name in lower case.
  std::map<std::string, std::vector<Value>> families_;
  std::deque<Arch> archs_;
};

}  // namespace kgen
