#include "rules/tools/bundler.h"

#include <fmt/format.h>

#include "rules/base/failure.h"
#include "rules/base/process.h"

namespace kgen {

std::string_view triple_of(std::string_view id) {
  return id == spirv_chip ? "spirv64-amd-amdhsa" : device_triple;
}

std::string device_entry(std::string_view id, std::string_view kind) {
  return fmt::format("{}-{}--{}", id == spirv_chip ? "hip" : kind, triple_of(id), id);
}

std::optional<TargetId> target_id_of_entry(std::string_view entry) {
  const size_t dash = entry.ends_with(spirv_chip) ? entry.rfind('-') : entry.rfind("-gfx");
  if (dash == std::string::npos) return std::nullopt;
  return TargetId::parse(std::string(entry.substr(dash + 1)));
}

bool compresses(const PlainCall& call) {
  return has(call.bundler, "-compress") || has(call.bundler, "--compress");
}

Recipe bundle(const Toolchain& toolchain, const Strings& ids, const PlainCall& call) {
  // The runtime expects an empty host entry, and the bundler crashes without one.
  std::string entries = fmt::format("--targets=host-{}-unknown-linux-gnu", call.host_cpu);
  for (const std::string& id : ids) entries.append(",").append(device_entry(id, call.entry_kind));
  Recipe recipe = recipe_for(Tool::bundler, "BUNDLE", FileType::bundle, Work::light, toolchain);
  recipe.input_flag = "--input=";
  recipe.add({"--type=o", entries}).add(call.bundler, from_driver);
  return recipe.add_slot("--output=", Slot::output).add({"--input=/dev/null"}).reads_inputs();
}

Recipe unbundle(const Toolchain& toolchain) {
  Recipe recipe =
      recipe_for(Tool::bundler, "UNBUNDLE", FileType::code_object, Work::open, toolchain);
  recipe.add({"--type=o", "--unbundle"}).add_slot("--targets=" + device_entry(""), Slot::target_id);
  return recipe.add_slot("--input=", Slot::inputs).add_slot("--output=", Slot::output);
}

std::vector<TargetId> list_bundle(const Toolchain& toolchain, const std::string& path) {
  const ProcessResult result =
      run_process({toolchain.path(Tool::bundler), "--type=o", "--list", "--input=" + path});
  std::vector<TargetId> ids;
  for (const std::string& line : split(result.output, "\n")) {
    const std::optional<TargetId> id = result.ok() ? target_id_of_entry(line) : std::nullopt;
    if (id) ids.push_back(*id);
  }
  if (!ids.empty()) return ids;
  throw Failure(fmt::format("the bundler finds no device code in this file{}{}",
                            result.ok() ? "" : ": ", result.ok() ? "" : trim(result.output)),
                "a compressed bundle needs an LLVM at least as new as the one that wrote it");
}

std::string read_bundle_entry(const Toolchain& toolchain, const std::string& path,
                              const TargetId& id) {
  const ProcessResult result =
      run_process({toolchain.path(Tool::bundler), "--type=o", "--unbundle",
                   "--targets=" + device_entry(id.text()), "--input=" + path, "--output=-"});
  if (result.ok()) return result.output;
  throw Failure(fmt::format("cannot unbundle {}: {}", id.text(), trim(result.output)));
}

}  // namespace kgen
