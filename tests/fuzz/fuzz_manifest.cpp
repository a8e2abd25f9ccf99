// A libFuzzer target: any text gives a manifest, or errors that each have a place and a hint.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "generator/yaml/node.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "tests/support/dry_run.h"

namespace kgen::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* project_folder = KGEN_SANDBOX "/project";

// What the examples leave out.
constexpr std::string_view further_seed = R"(archs: [cdna, gfx1100]
families: {cdna: [gfx908, gfx90a:xnack-]}
options: {tile: {default: 8, choices: [8, 16]}}
pools: {heavy: 2}
x-common: &common {flags: [-Wall, -mllvm, -x=1,2], pool: heavy, limits: {vgprs: 64}}
defaults: {defines: {TILE: $(tile)}, when: [{unless: {llvm_version: "<19"}, debug: yes}]}
variants: {asan: {features: [xnack+]}}
imports: [more.yaml]
targets:
  gen: {kind: command, run: [$(build_dir)/bin/tool, $(chip)], per_arch: true, outputs: [g_$(chip).c]}
  tool: {kind: executable, sources: [main.hip]}
  k: {<<: *common, kind: bundle, sources: [{path: fill.c, only_archs: [gfx9*]}], deps: [gen, more]}
)";

std::string dictionary() {
  Strings words = split(
      "$(name) $(Stem) $(stem) $(dir) $(arch) $(chip) $(target_id) $(arch_name) $(variant) "
      "$(source_dir)/ $(build_dir)/ $$ arch: variant: llvm_version: hip_version: exclude: true "
      "false null <<: &a *a ** gfx9* gfx90a gfx942 gfx11-generic :xnack+ :sramecc- -mllvm -Wl, "
      "fill.c saxpy.hip box_blur.cl skip_trap.s .hsaco .hipfb .bc .o .h",
      " ");
  for (const KeyInfo& key : key_table) {
    words.push_back(fmt::format("{}: ", key.name));
    words.push_back(fmt::format("\\x0a    {}: ", key.name));
    append(words, split(key.choices, " "));
  }
  return '"' + join(words, "\"\n\"") + "\"\n";
}

// One folder holds the sources of all examples, so that each example's file is valid there.
void set_up_sandbox() {
  fs::remove_all(KGEN_SANDBOX);
  for (const fs::directory_entry& example : fs::directory_iterator(KGEN_EXAMPLES)) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(example)) {
      const std::string name = file.path().lexically_relative(example);
      if (name == "kgen.yaml") {
        write_file(KGEN_SANDBOX "/seeds/" + example.path().filename().string(),
                   read_file(file.path()));
      } else if (file.is_regular_file() &&
                 (is_compiled(language_of_file(name)) || name.ends_with(".h"))) {
        write_file(join_path(project_folder, name), read_file(file.path()));
      }
    }
  }
  write_file(KGEN_SANDBOX "/seeds/further", further_seed);
  write_file(KGEN_SANDBOX "/dictionary", dictionary());
  write_file(join_path(project_folder, "more.yaml"),
             "targets: {more: {kind: bitcode, sources: [grid.c]}}\n");
  fs::current_path(project_folder);
}

// Whether the text could be part of a path that leaves the sandbox, whatever its variables hold.
bool may_lead_outside(std::string_view text) {
  if (text.starts_with('/') || contains(text, "..")) return true;
  if (text.starts_with('-') && contains(text, "/")) return true;
  // A variable may be empty, or start or end with a dot.
  if (contains(text, ".$(") || contains(text, ")$(") || contains(text, ")./") ||
      text.ends_with(").")) {
    return true;
  }
  const size_t close = text.find(')');
  if (!text.starts_with("$(") || close == std::string_view::npos) return false;
  // An empty variable before a slash gives an absolute path; a folder without one, its neighbour.
  const bool is_folder = text.starts_with("$(source_dir)") || text.starts_with("$(build_dir)");
  return is_folder != text.substr(close).starts_with(")/");
}

bool may_lead_outside(const Node& node) {
  return may_lead_outside(node.text) ||
         std::ranges::any_of(node.items, [](const Node& item) { return may_lead_outside(item); }) ||
         std::ranges::any_of(node.entries, [](const Entry& entry) {
           // An option or an axis of such a name would replace the built-in variable.
           return entry.key == "source_dir" || entry.key == "build_dir" ||
                  may_lead_outside(entry.key) || may_lead_outside(entry.value);
         });
}

// Looks at the parsed values, since escapes can spell any path.
bool is_confined(const std::string& yaml) {
  const SourceFile file = make_source_file(yaml, "kgen.yaml");
  Diagnostics diagnostics;
  try {
    const std::optional<Node> tree = parse_yaml(file, diagnostics);
    return !tree || !may_lead_outside(*tree);
  } catch (const Reported&) {
    return true;
  }
}

}  // namespace
}  // namespace kgen::test

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  kgen::test::set_up_sandbox();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace kgen::test;
  static const kgen::Toolchain toolchain = imagined_toolchain(KGEN_SANDBOX "/toolchain");
  const std::string yaml(data, size);
  if (!is_confined(yaml)) return -1;
  const DryRun run = dry_run(project_folder, yaml, toolchain);
  if (run.bare_errors > 0 || run.manifest.empty() != (run.errors > 0)) {
    fmt::print(stderr, "Neither a manifest nor errors with a place and a hint:\n{}", run.messages);
    std::abort();
  }
  return 0;
}
