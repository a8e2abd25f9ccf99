#include "generator/pch/build.h"

#include <fmt/format.h>

#include <array>

#include "generator/actions/headers.h"
#include "generator/exec/tools.h"
#include "generator/pch/include_order.h"
#include "generator/pch/leading_includes.h"
#include "generator/pch/use.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

// A host function, which a device pass loads first and never emits. Loading it loads the two
// definitions of clang's wrapper in their own order, in place of the alphabet's.
constexpr std::string_view wrapper_order = R"(
void kgen_wrapper_order(decltype(&__cxa_pure_virtual), decltype(&__cxa_deleted_virtual));
void kgen_wrapper_order(decltype(&__cxa_pure_virtual), decltype(&__cxa_deleted_virtual)) {}
)";

// What the wrapper, HIP's runtime header and <iostream> define, in order.
constexpr std::array<std::string_view, 7> usual_definitions{
    "_ZStL8__ioinit", "__cxa_pure_virtual",    "__cxa_deleted_virtual", "__assert_fail",
    "__assertfail",   "__cxx_global_var_init", "_GLOBAL__sub_I_"};

bool defines_only_the_usual(const std::string& module) {
  const auto* next = usual_definitions.begin();
  for (const std::string& line : split(module, "\n")) {
    const bool is_variable =
        line.starts_with('@') && !contains(line, " = private ") && !contains(line, " = external ");
    if (!is_variable && !line.starts_with("define ")) continue;
    const std::string_view name = std::string_view(line).substr(line.find('@') + 1);
    // These come last, from the compiler and the device libraries.
    const bool is_unnamed = name[0] >= '0' && name[0] <= '9';
    if (is_unnamed || name.starts_with("llvm.") || name.starts_with("__hip_cuid") ||
        name.starts_with("__oc")) {
      continue;
    }
    next = std::find_if(next, usual_definitions.end(),
                        [&](std::string_view usual) { return name.starts_with(usual); });
    if (next++ == usual_definitions.end()) return false;
  }
  return true;
}

class Builder {
 public:
  Builder(StepRun& step, const PrecompiledFacts& facts)
      : step_(step), facts_(facts), own_(step.options("header")) {}

  bool build() {
    // Instantiating early would put a project's kernel templates ahead of the source's own code.
    const bool is_toolchain_only = std::ranges::all_of(own_, is_system_header);
    const bool instantiates = is_toolchain_only && !has(step_.command, "-O0");
    if (!precompile(instantiates)) return false;
    if (is_well_known()) return true;
    std::optional<std::string> module = module_of("", step_.draft());
    if (module && defines_only_the_usual(*module)) return true;
    if (instantiates) module = precompile(false) ? module_of("", step_.draft()) : std::nullopt;
    return module && module == module_of(prefix_text(facts_.headers), "");
  }

  const std::string& messages() const { return messages_; }

 private:
  // Whatever these define is either dropped again or alone in its file.
  bool is_well_known() const {
    const IncludeOrder order(own_);
    const auto is_runtime = [](const std::string& header) {
      return header == "<hip/hip_runtime.h>" || header == "<cstring>";
    };
    return order.rest.empty() && std::ranges::all_of(order.rocm, is_runtime) &&
           !has(step_.command, "-include") && !has(step_.command, "-fgpu-rdc");
  }

  ProcessResult run(Strings command, const std::string& precompiled) {
    const Strings environment = prepare_for_precompiled(command, precompiled);
    ProcessResult result = run_llvm_tool(step_, command, environment);
    if (result.killed() || contains(result.output, "IO failure")) pass_on(step_, result);
    return result;
  }

  bool precompile(bool instantiates) {
    const bool orders_wrapper = facts_.parent.empty() && has(step_.command, "--cuda-device-only") &&
                                !has(step_.command, "-nogpuinc");
    const std::string prefix_file = join_path(parent_of(step_.output), "prefix.h");
    write_if_changed(prefix_file,
                     std::string(orders_wrapper ? wrapper_order : "") + prefix_text(own_));
    const std::string depfile = step_.scratch(".d");
    Strings command = draft_command(step_);
    if (instantiates) append(command, {"-Xclang", "-fpch-instantiate-templates"});
    append(command, header_list_flags(depfile));
    command.push_back(std::string(own_folder) + prefix_file);
    const ProcessResult result = run(command, facts_.parent);
    if (is_file(depfile)) note_headers(step_, depfile);
    messages_ = without_precompiled_paths(result.output, "");
    return result.ok();
  }

  // The unoptimised IR of a source with this text.
  std::optional<std::string> module_of(const std::string& text, const std::string& precompiled) {
    const std::string source = step_.scratch(".hip");
    const std::string module = step_.scratch(".ll");
    write_file(source, text);
    Strings command = step_.command;
    command.erase(std::ranges::find(command, "-emit-pch"), command.end());
    append(command, {"-disable-llvm-passes", "-emit-llvm", "-w", "-cuid=0", source, "-o", module});
    if (!run(command, precompiled).ok()) return std::nullopt;
    return read_file(module);
  }

  StepRun& step_;
  const PrecompiledFacts& facts_;
  // The headers that this one adds to its parent.
  Strings own_;
  std::string messages_;
};

}  // namespace

std::string prefix_text(const Strings& headers) {
  std::string text = "\n";
  for (const std::string& header : headers) {
    if (is_system_header(header)) {
      text += fmt::format("#include {}\n", header);
    } else {
      text += fmt::format("#include \"{}{}\"\n", header.starts_with('/') ? "" : own_folder, header);
    }
  }
  return text;
}

bool build_precompiled(StepRun& step, const PrecompiledFacts& facts) {
  Builder builder(step, facts);
  if (!builder.build()) return false;
  // No source will read these headers again, so their warnings show here.
  fmt::print(stderr, "{}", builder.messages());
  return true;
}

}  // namespace kgen
