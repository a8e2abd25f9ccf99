#include "tests/support/dry_run.h"

#include "generator/ninja/manifest.h"
#include "generator/ninja/syntax.h"
#include "generator/plan/plan.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen::test {

namespace {

// Has a compile, a link and a bundle for any question.
class ImaginedDriver : public Driver {
 public:
  DriverAnswer answer(const Strings& arguments, Way /*way*/) override {
    Strings compiler{"clang", "-cc1", "-triple", "amdgcn-amd-amdhsa"};
    Strings linker{"lld"};
    if (!has(arguments, "--cuda-host-only")) compiler.emplace_back("-fcuda-is-device");
    if (has(arguments, "-fgpu-rdc")) compiler.emplace_back("-fgpu-rdc");
    for (const Strings& group : group_flags(arguments)) {
      if (group[0] != "-mllvm") continue;
      append(compiler, group);
      append(linker, group);
    }
    compiler.emplace_back(file_gap);
    return {{compiler, linker, {"clang-offload-bundler", "-targets=host-x86_64,hipv4-amdgcn"}}};
  }
};

}  // namespace

Toolchain imagined_toolchain(const std::string& root) {
  const Strings both{"sramecc", "xnack"};
  Toolchain toolchain{.llvm_root = root,
                      .llvm_version = {19, 1, 7},
                      .host_triple = "x86_64-unknown-linux-gnu",
                      .chips = {{"gfx900", {"xnack"}, true},
                                {"gfx906", both, true},
                                {"gfx908", both, true},
                                {"gfx90a", both, true},
                                {"gfx942", both, false},
                                {"gfx1030", {}, true},
                                {"gfx1031", {}, true},
                                {"gfx1100", {}, true},
                                {"gfx9-generic", {"xnack"}, true},
                                {"gfx10-3-generic", {}, true},
                                {"gfx11-generic", {}, true}},
                      .code_object_versions = {4, 5, 6},
                      .default_code_object_version = 5,
                      .device_libraries = {.folder = root + "/bitcode",
                                           .flags = {"--rocm-device-lib-path=" + root + "/bitcode"},
                                           .code_object_versions = {4, 5, 6}},
                      .hip = {.root = root,
                              .version = {6, 4, 0},
                              .flags = {"--rocm-path=" + root},
                              .runtime = root + "/lib/libamdhip64.so"},
                      .system_include_dirs = {root + "/include"}};
  for (size_t tool = 0; tool < tool_names.size(); ++tool) {
    toolchain.programs.at(tool).path = join_path(root + "/bin", tool_names.at(tool));
  }
  return toolchain;
}

DryRun dry_run(const std::string& folder, const std::string& yaml, const Toolchain& toolchain,
               Choices choices) {
  const Layout layout{.ninja_dir = folder + "/out",
                      .build_dir = folder + "/out",
                      .source_dir = folder,
                      .system_dirs = toolchain.system_include_dirs};
  choices.build_dir = layout.build_dir;
  Description description;
  Diagnostics diagnostics;
  DryRun run;
  try {
    description.load(folder + "/kgen.yaml", diagnostics, &yaml);
    const Project project = resolve_project(description, choices, toolchain, diagnostics);
    ImaginedDriver driver;
    const Graph graph =
        plan_build(project, toolchain, layout, {ninja::path_problem, &driver}, diagnostics);
    run.manifest = write_manifest(graph, project, toolchain, layout,
                                  {.kgen = "kgen",
                                   .path = "build.ninja",
                                   .regenerate = {"kgen", "--regenerate"},
                                   .install = {"kgen", "install"}});
  } catch (const Reported&) {
    run.manifest.clear();
  }
  const std::string_view shown_folder = parent_of(description.root().source.name);
  run.messages = diagnostics.render(false);
  if (!shown_folder.empty()) {
    run.messages = replace_all(run.messages, std::string(shown_folder) + "/", "");
  }
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (diagnostic.severity != Severity::error) continue;
    ++run.errors;
    if (diagnostic.where.file == nullptr || diagnostic.hint.empty()) ++run.bare_errors;
  }
  return run;
}

}  // namespace kgen::test
