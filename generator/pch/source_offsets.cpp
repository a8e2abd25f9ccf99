#include "generator/pch/source_offsets.h"

#include <set>
#include "generator/exec/tools.h"
#include "generator/pch/source_text.h"
#include "rules/amdgpu/target_id.h"
#include "rules/base/compression.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr std::string_view attachment = ", !srcloc ";

// Without the first line, which names the file.
std::optional<std::string> disassemble(StepRun& step, const std::string& bitcode) {
  const std::string file = step.scratch(".ll");
  const Strings command{step.command.at(0),
                        "-cc1",
                        "-w",
                        "-triple",
                        std::string(device_triple),
                        "-emit-llvm",
                        "-emit-llvm-uselists",
                        "-disable-llvm-passes",
                        "-disable-llvm-verifier",
                        "-o",
                        file,
                        "-x",
                        "ir",
                        join_path(".", bitcode)};
  if (!run_locally(step, command).ok()) return std::nullopt;
  std::string text = read_file(file);
  return text.erase(0, text.find('\n'));
}

bool mentions_assembly(const std::string& path) {
  const std::string text = try_read_file(path).value_or("");
  if (!contains(text, "asm")) return false;
  Words words;
  collect_words(text, words);
  return words.contains("asm") || words.contains("__asm") || words.contains("__asm__");
}

}  // namespace

bool has_source_offsets(StepRun& step) {
  const std::optional<std::string> text = disassemble(step, step.temporary());
  if (!text) return true;
  // The offsets in a device library's functions were fixed when that was built.
  bool is_library = false;
  return std::ranges::any_of(split(*text, "\n"), [&](const std::string& line) {
    if (line.starts_with("define ")) {
      const std::string_view name = std::string_view(line).substr(line.find('@') + 1);
      is_library = name.starts_with("__ockl_") || parse_integer(name.substr(0, name.find('(')));
    }
    return !is_library && contains(line, attachment);
  });
}

Strings lines_without_offsets(const std::string& module) {
  Strings lines = split(module, "\n");
  std::set<std::string> nodes;
  for (const std::string& line : lines) {
    const size_t at = line.rfind(attachment);
    if (at != std::string::npos)
      nodes.insert(split(line.substr(at + attachment.size()), ", ").at(0));
  }
  // Equal nodes are one, so an offset could double as a node with a meaning.
  for (const std::string& line : lines) {
    for (size_t at = 0; (at = line.find('!', at + 1)) != std::string::npos;) {
      if (std::string_view(line).substr(0, at).ends_with(attachment)) continue;
      nodes.erase(line.substr(at, line.find_first_not_of("0123456789", at + 1) - at));
    }
  }
  std::erase_if(lines, [&](const std::string& line) {
    return line.starts_with('!') && nodes.contains(line.substr(0, line.find(' ')));
  });
  return lines;
}

bool moved_only_offsets(StepRun& step) {
  const std::string fresh = read_file(step.temporary());
  const std::string last = expanded(try_read_file(step.output).value_or(""));
  // An offset takes a few bits more or less.
  const size_t slack = 64 + last.size() / 500;
  if (fresh == last || fresh.size() > last.size() + slack || last.size() > fresh.size() + slack ||
      std::ranges::none_of(step.project_reads(), mentions_assembly)) {
    return false;
  }
  const std::optional<std::string> text = disassemble(step, step.temporary());
  if (!text || !contains(*text, attachment)) return false;
  const std::string copy = step.scratch(".last.bc");
  write_file(copy, last);
  return lines_without_offsets(*text) ==
         lines_without_offsets(disassemble(step, copy).value_or(""));
}

}  // namespace kgen
