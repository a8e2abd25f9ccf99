#include "generator/report/source_pass.h"

#include <fmt/format.h>

#include <set>

#include "generator/graph/source_steps.h"
#include "generator/report/disassembly.h"
#include "generator/report/llvm_programs.h"
#include "generator/report/target_steps.h"
#include "rules/base/compression.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/scratch_folder.h"

namespace kgen {
namespace {

bool makes(const Step* step, FileType type) { return step->rule->recipe.makes == type; }

bool mentions(const Step& step, std::string_view flag) {
  return std::ranges::any_of(step.rule->recipe.command,
                             [&](const Argument& argument) { return argument.text == flag; });
}

}  // namespace

SourcePass::SourcePass(const Step& compile, const Target& target, const Graph& graph,
                       const Toolchain& toolchain, const Layout& layout, Build build)
    : compile_(compile),
      target_(target),
      graph_(graph),
      toolchain_(toolchain),
      layout_(layout),
      build_(std::move(build)) {}

std::vector<const Step*> SourcePass::route(const Target* only) const {
  std::unordered_map<std::string_view, const Step*> first_readers;
  const auto add = [&](const Step& step) {
    if (step.arch != compile_.arch) return;
    for (const std::string& input : step.inputs) first_readers.emplace(input, &step);
  };
  for (const TargetStep& entry : steps_of(target_, graph_)) add(*entry.step);
  if (only == nullptr) std::ranges::for_each(graph_.steps, add);
  std::vector<const Step*> steps{&compile_};
  const FileType end = compile_.rule->is_host_pass ? FileType::host_object : FileType::code_object;
  while (!makes(steps.back(), end) && first_readers.contains(steps.back()->output)) {
    steps.push_back(first_readers.at(steps.back()->output));
  }
  return steps;
}

void SourcePass::run_again(const Step& step, const Strings& form, const std::string& output) const {
  Recipe recipe = step.rule->recipe;
  std::erase_if(recipe.command, [](const Argument& word) { return word.slot == Slot::form; });
  for (Argument& argument : recipe.command) {
    // The build's own trace must stay.
    if (argument.text.starts_with("-ftime-trace="))
      argument.text = "-ftime-trace=" + output + ".json";
  }
  Step again = step;
  again.output = output;
  run_llvm(command_of(recipe.add(form), again), layout_.ninja_dir);
}

void SourcePass::build_prerequisites() const {
  Strings files = compile_.also_reads;
  append(files, compile_.inputs);
  if (compile_.order_only_deps != nullptr) append(files, *compile_.order_only_deps);
  build_(files);
}

std::string SourcePass::copy_of_output(const Step& step, const ScratchFolder& folder) const {
  build_({step.output});
  std::string copy = folder.path() + "/output";
  write_file(copy, expanded(read_file(layout_.absolute(step.output))));
  return copy;
}

bool SourcePass::is_alone_in(const Step& step) const {
  return std::ranges::any_of(steps_by_source(graph_), [&](const SourceSteps& source) {
    return source.path == compile_.compilation->path && has(source.steps, &step);
  });
}

Functions SourcePass::own_functions(Functions functions, const Step& holder) const {
  if (!is_alone_in(holder)) {
    const ScratchFolder scratch;
    const Strings defined =
        split(run_llvm({llvm_program(toolchain_, "llvm-nm"), "--defined-only",
                        "--format=just-symbols", "--quiet", copy_of_output(compile_, scratch)}),
              "\n");
    const std::set<std::string_view> own(defined.begin(), defined.end());
    // The optimiser and the linker rename a local function by a suffix.
    std::erase_if(functions, [&](const Function& function) {
      const std::string_view symbol = function.symbol;
      return !own.contains(symbol) && !own.contains(symbol.substr(0, symbol.find('.')));
    });
  }
  Strings symbols;
  for (const Function& function : functions) symbols.push_back(function.symbol);
  const Strings names = demangle_all(toolchain_, std::move(symbols));
  for (size_t index = 0; index < functions.size(); ++index) functions[index].name = names[index];
  return functions;
}

Listing SourcePass::assembly() const {
  const Step& last = *route(nullptr).back();
  if (!makes(&last, FileType::code_object) && !makes(&last, FileType::host_object)) {
    throw Failure(fmt::format("the build makes no machine code from '{}'", compile_.label),
                  "see its IR with 'kgen show ir'");
  }
  const ScratchFolder scratch;
  Listing listing{.functions = own_functions(
                      disassemble(copy_of_output(last, scratch), toolchain_, layout_), last)};
  for (Function& function : listing.functions) {
    if (function.name != function.symbol) function.text.insert(0, "; " + function.name + "\n");
    listing.text += (listing.text.empty() ? "" : "\n") + function.text;
  }
  if (listing.functions.empty()) {
    listing.remark = "no function of this source is left in the code; each is inlined or unused";
  }
  return listing;
}

Listing SourcePass::optimised_ir() const {
  if (compile_.compilation->options.language == Language::assembly) {
    throw Failure(fmt::format("'{}' is assembly, and has no IR", compile_.label),
                  "see its code with 'kgen show asm'");
  }
  // The last step that optimises: the link itself, or one over linked bitcode, or the compile.
  const Step* optimiser = &compile_;
  const Step* partition = nullptr;
  for (const Step* step : route(&target_)) {
    const std::string_view title = step->rule->recipe.title;
    const bool is_whole_lto = title == "LTO" && !mentions(compile_, "-flto=thin");
    if (title == "PARTITION") partition = step;
    if (is_whole_lto || title == "OPT") optimiser = step;
  }
  const ScratchFolder scratch;
  const std::string output = scratch.path() + "/module.ll";
  if (optimiser == &compile_) {
    build_prerequisites();
    run_again(compile_, {"-S", "-emit-llvm"}, output);
  } else {
    build_({optimiser->output});
    std::string bitcode = layout_.absolute(optimiser->output);
    if (makes(optimiser, FileType::code_object)) {
      Step link = *optimiser;
      if (partition != nullptr) link.inputs = partition->inputs;
      run_again(link, {"--save-temps=opt"}, scratch.path() + "/linked");
      bitcode = scratch.path() + "/linked.0.4.opt.bc";
    }
    run_llvm({llvm_program(toolchain_, "llvm-dis"), bitcode, "-o", output});
  }
  Listing listing{read_file(output)};
  listing.functions = own_functions(functions_in_ir(listing.text), *optimiser);
  if (partition != nullptr) {
    listing.remark = "this is the module optimised whole; the build optimises it in partitions";
  } else if (!is_alone_in(*optimiser)) {
    listing.remark =
        "this is the linked module, since the source is optimised together with others";
  }
  return listing;
}

Listing SourcePass::preprocessed() const {
  const CompileOptions& options = compile_.compilation->options;
  if (has_no_headers(options)) {
    throw Failure(fmt::format("'{}' is not preprocessed", compile_.label), "read the file itself");
  }
  build_prerequisites();
  const ScratchFolder scratch;
  const std::string output = scratch.path() + "/source.i";
  run_again(compile_, {"-E"}, output);
  Listing listing{read_file(output)};
  listing.functions = kernels_in_source(listing.text);
  return listing;
}

}  // namespace kgen
