#include "rules/toolchain/chips.h"

#include <fmt/format.h>

#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

constexpr std::array<std::string_view, 2> feature_names{"sramecc", "xnack"};

Strings back_end_chips(const std::string& clang) {
  Strings argv{clang, "--print-supported-cpus"};
  append(argv, device_flags("c"));
  Strings names = split(ask(argv).output, " \t\n");
  std::erase_if(names, [](const std::string& name) { return !matches_pattern("gfx[0-9]*", name); });
  return names;
}

// Each `CHIP:FEATURE+` that the back end warns of. The driver has the last word, but from LLVM 22
// it names one bad ID for each run, where the back end names all in one.
Strings ids_that_back_end_refuses(const std::string& clang, const Strings& chips) {
  // The warning leaves the chip out, so an unknown feature provokes a line that names it first.
  constexpr std::string_view marker = "+chip-";
  std::string module;
  for (const std::string& chip : chips) {
    module += fmt::format(
        R"(define void @"{0}"() "target-cpu"="{0}" "target-features"="+sramecc,+xnack,{1}{0}" )"
        "{{ ret void }}\n",
        chip, marker);
  }
  Strings flags = device_flags("ir");
  flags.emplace_back("-O1");
  Strings refused;
  std::string chip;
  for (const std::string& line : split(compile_to_ir(clang, flags, module).process.output, "\n")) {
    const std::string_view named = text_after(line, marker);
    if (!named.empty()) chip = named.substr(0, named.find('\''));
    for (const std::string_view feature : feature_names) {
      if (contains(line, fmt::format("{} 'On' was requested", feature))) {
        refused.push_back(fmt::format("{}:{}+", chip, feature));
      }
    }
  }
  return refused;
}

// Asks again without the IDs that the driver complains of, until it is content.
Strings ids_that_driver_accepts(const std::string& clang, Strings ids) {
  while (!ids.empty()) {
    const ProcessResult result =
        ask({clang, "-ccc-print-phases", "-x", "hip", "--cuda-device-only", "-nogpuinc",
             "-nogpulib", "--offload-arch=" + join(ids, ","), "/dev/null"});
    Strings blamed;
    for (const std::string& line : split(result.output, "\n")) {
      if (contains(line, "error:")) append(blamed, split(line, " '"));
    }
    if (result.ok() && blamed.empty()) return ids;
    if (std::erase_if(ids, [&](const std::string& id) { return has(blamed, id); }) == 0) break;
  }
  return {};
}

}  // namespace

std::vector<Chip> probe_chips(const std::string& clang) {
  const Strings names = back_end_chips(clang);
  const Strings refused = ids_that_back_end_refuses(clang, names);
  std::vector<Chip> chips;
  for (const std::string& name : ids_that_driver_accepts(clang, names)) chips.push_back({name});
  for (const std::string_view feature : feature_names) {
    const auto id_of = [&](const Chip& chip) { return fmt::format("{}:{}+", chip.name, feature); };
    Strings ids;
    for (const Chip& chip : chips) {
      if (!has(refused, id_of(chip))) ids.push_back(id_of(chip));
    }
    ids = ids_that_driver_accepts(clang, ids);
    for (Chip& chip : chips) {
      if (has(ids, id_of(chip))) chip.features.emplace_back(feature);
    }
  }
  return chips;
}

}  // namespace kgen
