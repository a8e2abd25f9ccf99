#include "generator/pch/source_offsets.h"

#include <set>
#include "generator/exec/tools.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

std::optional<Strings> disassemble(StepRun& step, const std::string& bitcode) {
  const std::string text = step.scratch(".ll");
  const Strings command{step.command.at(0),
                        "-cc1",
                        "-w",
                        "-triple",
                        "amdgcn-amd-amdhsa",
                        "-emit-llvm",
                        "-emit-llvm-uselists",
                        "-disable-llvm-passes",
                        "-disable-llvm-verifier",
                        "-o",
                        text,
                        "-x",
                        "ir",
                        join_path(".", bitcode)};
  if (!run_locally(step, command).ok()) return std::nullopt;
  Strings lines = lines_without_offsets(read_file(text));
  // It names the file.
  lines.erase(lines.begin());
  return lines;
}

}  // namespace

// The module then lists `srcloc` among its kinds of metadata: each letter as two groups of six
// bits, and starting at any bit.
bool has_source_offsets(std::string_view bitcode) {
  constexpr std::string_view kind = "srcloc";
  for (size_t shift = 0; shift < 8; ++shift) {
    std::string bytes(kind.size() * 12 / 8 + 1, '\0');
    size_t at = shift;
    for (const char letter : kind) {
      const auto code = static_cast<unsigned>(letter);
      for (unsigned bits = (code & 31U) | 32U | (code >> 5U << 6U), count = 0; count < 12;
           ++count, ++at) {
        bytes[at / 8] = static_cast<char>(static_cast<unsigned char>(bytes[at / 8]) |
                                          (bits >> count & 1U) << at % 8);
      }
    }
    if (contains(bitcode, bytes.substr(1, bytes.size() - 2))) return true;
  }
  return false;
}

Strings lines_without_offsets(const std::string& module) {
  Strings lines = split(module, "\n");
  std::set<std::string> nodes;
  constexpr std::string_view attachment = ", !srcloc ";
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
  const std::string last = try_read_file(step.output).value_or("");
  // An offset takes a few bits more or less.
  const size_t slack = 64 + last.size() / 500;
  if (fresh == last || fresh.size() > last.size() + slack || last.size() > fresh.size() + slack ||
      !has_source_offsets(fresh)) {
    return false;
  }
  const std::optional<Strings> lines = disassemble(step, step.temporary());
  return lines && lines == disassemble(step, step.output);
}

}  // namespace kgen
