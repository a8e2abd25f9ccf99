#include "generator/report/disassembly.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "generator/report/llvm_programs.h"
#include "rules/amdgpu/elf.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// The debug information names no folder, so that builds are reproducible. llvm-objdump would seek
// the sources in one folder only.
class SourceLines {
 public:
  explicit SourceLines(const Layout& layout) : layout_(layout) {}

  // `place` is FILE:LINE.
  std::string comment_for(std::string_view place) {
    const size_t colon = place.rfind(':');
    const std::string name = normal_path(place.substr(0, colon));
    const long long number = parse_integer(place.substr(colon + 1)).value_or(0);
    const std::vector<std::string_view>& lines = lines_of(name);
    const bool is_known = number > 0 && number <= std::ssize(lines);
    return fmt::format("; {}:{}{}{}\n", name, number, is_known ? ": " : "",
                       is_known ? trim(lines[static_cast<size_t>(number - 1)]) : "");
  }

 private:
  struct File {
    std::string text;
    std::vector<std::string_view> lines;
  };

  const std::vector<std::string_view>& lines_of(const std::string& name) {
    const auto [entry, is_new] = files_.try_emplace(name);
    File& file = entry->second;
    if (!is_new) return file.lines;
    for (const std::string& folder : {layout_.source_dir, layout_.build_dir, layout_.ninja_dir}) {
      if (file.text.empty()) file.text = try_read_file(join_path(folder, name)).value_or("");
    }
    return file.lines = lines_in(file.text);
  }

  const Layout& layout_;
  std::map<std::string, File> files_;
};

// The symbol of a line such as `0000000000001c00 <scale>:`; "" for any other line.
std::string_view label_in(std::string_view line) {
  const size_t start = line.find('<');
  const bool is_label = line.ends_with(">:\n") && !line.starts_with(';') && !line.starts_with('\t');
  return is_label ? line.substr(start + 1, line.size() - start - 4) : "";
}

bool is_padding(std::string_view line) {
  line = trim(line);
  return line.empty() || line == "..." || line.starts_with("s_nop 0 ") ||
         line.starts_with("s_code_end") || line.starts_with("Disassembly of section");
}

void drop_padding(Function& function) {
  std::vector<std::string_view> lines = lines_in(function.text);
  size_t size = function.text.size();
  for (; !lines.empty() && is_padding(lines.back()); lines.pop_back()) size -= lines.back().size();
  function.text.resize(size);
}

}  // namespace

Functions disassemble(const std::string& path, const Toolchain& toolchain, const Layout& layout) {
  const std::string bytes = read_file(path);
  const ElfFile file(bytes);
  std::set<std::string_view> symbols;
  std::set<std::string_view> function_symbols;
  for (const ElfSymbol& symbol : file.symbols()) {
    symbols.insert(symbol.name);
    if (symbol.type == STT_FUNC) function_symbols.insert(symbol.name);
  }
  Strings command{llvm_program(toolchain, "llvm-objdump"), "-dr", "--symbolize-operands", path};
  if (file.section(".debug_line")) command.emplace_back("--line-numbers");
  const std::string listing = run_llvm(command);

  SourceLines sources(layout);
  Functions functions;
  for (const std::string_view line : lines_in(listing)) {
    const std::string label(label_in(line));
    // Handwritten assembly need not mark its functions.
    const bool is_in_function =
        !functions.empty() && function_symbols.contains(functions.back().symbol);
    if (!label.empty() &&
        (function_symbols.contains(label) || (!is_in_function && symbols.contains(label)))) {
      functions.push_back({.symbol = label, .is_kernel = symbols.contains(label + ".kd")});
    }
    // A line of that form repeats a function's symbol.
    if (functions.empty() || line == "\n" || line.ends_with("():\n")) continue;
    std::string& text = functions.back().text;
    if (line.starts_with("; ") && matches_pattern("*:[0-9]*", std::string(line))) {
      text += sources.comment_for(trim(line.substr(2, line.find(" (discriminator") - 2)));
    } else {
      text += label.empty() ? std::string(line) : label + ":\n";
    }
  }
  std::ranges::for_each(functions, drop_padding);
  return functions;
}

}  // namespace kgen
