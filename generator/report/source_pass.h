// One compile of a source, and the forms that its code takes on the way to a code object.
#pragma once

#include <functional>

#include "generator/build_dir/layout.h"
#include "generator/graph/graph.h"
#include "generator/report/functions.h"
#include "rules/base/scratch_folder.h"

namespace kgen {

struct Listing {
  std::string text;
  // Those of the source, with their names.
  Functions functions;
  // What the reader should know about it, if anything.
  std::string remark;
};

class SourcePass {
 public:
  // Has Ninja bring these files up to date. Their paths are from its folder.
  using Build = std::function<void(const Strings&)>;

  // `compile` is one of the steps of `target`.
  SourcePass(const Step& compile, const Target& target, const Graph& graph,
             const Toolchain& toolchain, const Layout& layout, Build build);

  // From the linked code object, or for the host from the source's object.
  Listing assembly() const;
  // As the code generator gets it.
  Listing optimised_ir() const;
  Listing preprocessed() const;

 private:
  // The steps from the compile to the first code object, or as far as they lead. With `only`, just
  // that target's.
  std::vector<const Step*> route(const Target* only) const;
  // Runs the step's command with another output and, if it has one, another form.
  void run_again(const Step& step, const Strings& form, const std::string& output) const;
  void build_prerequisites() const;
  // Up to date, and not compressed.
  std::string copy_of_output(const Step& step, const ScratchFolder& folder) const;
  bool is_alone_in(const Step& step) const;
  Functions own_functions(Functions functions, const Step& holder) const;

  const Step& compile_;
  const Target& target_;
  const Graph& graph_;
  const Toolchain& toolchain_;
  const Layout& layout_;
  Build build_;
};

}  // namespace kgen
