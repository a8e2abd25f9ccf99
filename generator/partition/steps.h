// The steps that stand in for one long code generation:
//   module -> PARTITION -> a part and a CODEGEN for each -> MERGE -> one object
#pragma once

#include <string>

#include "generator/graph/fields.h"
#include "generator/partition/cut.h"
#include "rules/tools/plain_call.h"
#include "rules/tools/recipe.h"

namespace kgen {

// Its command prints the module as text. A module that it does not cut is its first part, as it is.
struct PartitionSpec {
  static constexpr std::string_view action = "partition";
  static constexpr bool is_pure = true;
  CutOptions cut;
  // Less bitcode is not worth cutting.
  size_t least_bytes = 0;

  void fields(auto&& field) {
    field("", cut);
    field("least-bytes", least_bytes);
  }
};

struct PartCodegenSpec {
  static constexpr std::string_view action = "part-codegen";
  // For a link's part: the start of the command that turns its text into bitcode for lld.
  Strings assembler;

  void fields(auto&& field) { field("assembler", assembler); }
};

// If a part has failed or warned, the output is instead what the unpartitioned path gives: the
// object of the plain command, or for a link the whole module.
struct MergePartsSpec {
  static constexpr std::string_view action = "merge-parts";
  static constexpr bool is_pure = true;
  bool is_link = false;

  void fields(auto&& field) { field("link", is_link); }
};

// The paths of the other parts, beside the output of the PARTITION step.
Strings later_parts(const std::string& first, size_t count);

// The start of a command that converts IR between text and bitcode, and changes nothing.
Strings ir_converter(const PlainCall& call);
Recipe print_module(const PlainCall& call);
// Link-time optimisation and code generation, as `call` links.
Recipe generate_linked_part(const Toolchain& toolchain, const PlainCall& call);
Recipe merge_parts(const Toolchain& toolchain);

}  // namespace kgen
