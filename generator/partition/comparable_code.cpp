#include "generator/partition/comparable_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <set>
#include <span>
#include <vector>

#include "rules/amdgpu/code_object.h"
#include "rules/amdgpu/elf.h"

namespace kgen {
namespace {

using Word = std::uint32_t;

// Code takes an address with
//   s_getpc_b64 s[N:N+1];  s_add_u32 sN, sN, LOW;  s_addc_u32 sN+1, sN+1, HIGH
// and some chips need an instruction or two in between.
constexpr size_t longest_address_sequence = 8;
constexpr Word register_of(Word instruction) { return (instruction >> 16U) & 0x7FU; }
// The opcode differs from chip to chip.
constexpr bool may_be_getpc(Word instruction) { return (instruction & 0xFF8000FFU) == 0xBE800000U; }
constexpr Word add_literal(Word sgpr) { return 0x8000FF00U | (sgpr << 16U) | sgpr; }
constexpr Word add_literal_with_carry(Word sgpr) { return 0x02000000U | add_literal(sgpr); }

// Where a descriptor holds the distance to its kernel.
constexpr size_t entry_offset = 16;

// Without what LLVM or a partition appends to a local name.
std::string plain_name(const ElfSymbol& symbol) {
  return demangle(std::string(symbol.name.substr(0, symbol.name.find('.', 1))));
}

class Describer {
 public:
  explicit Describer(std::string_view bytes) : bytes_(bytes), file_(bytes) {
    for (const auto& table : {file_.dynamic_symbols(), file_.symbols()}) {
      for (const ElfSymbol& symbol : table) {
        if (symbol.size > 0 && !symbol.section.empty()) symbols_.emplace(symbol.value, symbol);
      }
    }
  }

  std::map<std::string, std::string> items() {
    std::map<std::string, std::string> items;
    for (const ElfSymbol& symbol : file_.dynamic_symbols()) {
      std::string content(file_.content_of(symbol));
      if (symbol.name.ends_with(".kd") && content.size() >= entry_offset + sizeof(std::uint64_t)) {
        std::uint64_t distance = 0;
        std::memcpy(&distance, &content[entry_offset], sizeof distance);
        content.erase(entry_offset, sizeof distance);
        items[fmt::format("the kernel '{}'", plain_name(symbol))] =
            content + describe_from(symbol.value + distance);
      } else if (symbol.type != STT_FUNC) {
        items[fmt::format("the symbol '{}'", demangle(std::string(symbol.name)))] =
            fmt::format("{} {} {} {}", symbol.defined, symbol.visibility, symbol.size, content);
      }
    }
    for (const std::set<std::uint64_t> named = described_;
         const auto& [address, symbol] : symbols_) {
      if (symbol.type == STT_FUNC && !named.contains(address)) {
        items[fmt::format("the function '{}'", plain_name(symbol))] = describe_from(address);
      }
    }
    return items;
  }

 private:
  std::string describe_from(std::uint64_t address) {
    // A stripped kernel has no known end, so all the code stands for it.
    if (!symbols_.contains(address)) return std::string(file_.section(".text").value_or(""));
    visited_.clear();
    return describe(address);
  }

  std::string describe(std::uint64_t address) {
    const auto next = symbols_.upper_bound(address);
    if (next == symbols_.begin()) return unnamed_constant(address);
    const ElfSymbol& symbol = std::prev(next)->second;
    const std::uint64_t offset = address - symbol.value;
    if (offset >= symbol.size) return unnamed_constant(address);
    // An exported function, such as another kernel, is an item of its own.
    const bool is_covered =
        symbol.type == STT_FUNC && (visited_.empty() || symbol.binding == STB_LOCAL);
    if (is_covered && visited_.insert(symbol.value).second) return code_of(symbol);
    if (symbol.section == ".rodata" && symbol.binding == STB_LOCAL) {
      // LLVM gives its own constants a symbol in some links only.
      return symbol.name.starts_with("_Z") ? fmt::format("{}+{}", file_.content_of(symbol), offset)
                                           : unnamed_constant(address);
    }
    const bool has_value = symbol.type == STT_OBJECT;
    return fmt::format("{}={}+{}", plain_name(symbol), has_value ? file_.content_of(symbol) : "",
                       offset);
  }

  // Its size is unknown, but most are strings. Constants precede the code, at their addresses.
  std::string unnamed_constant(std::uint64_t address) const {
    const auto code = std::ranges::find_if(
        symbols_, [](const auto& entry) { return entry.second.type == STT_FUNC; });
    if (code == symbols_.end() || address >= std::min(code->first, bytes_.size())) return {};
    return std::string(bytes_.substr(address, bytes_.find('\0', address) - address));
  }

  std::string code_of(const ElfSymbol& function) {
    described_.insert(function.value);
    const std::string_view code = file_.content_of(function);
    std::vector<Word> words(code.size() / sizeof(Word));
    code.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(Word));
    std::string targets;
    for (size_t index = 0; index < words.size(); ++index) {
      if (!may_be_getpc(words[index])) continue;
      const Word sgpr = register_of(words[index]);
      const auto rest = std::span(words).subspan(index + 1);
      const auto sequence = rest.first(std::min(rest.size(), longest_address_sequence));
      const auto low = std::ranges::find(sequence, add_literal(sgpr));
      const auto high = std::find(low, sequence.end(), add_literal_with_carry(sgpr + 1));
      if (sequence.end() - high < 2) continue;
      const std::uint64_t distance = (std::uint64_t{high[1]} << 32U) | low[1];
      low[1] = high[1] = 0;
      targets += describe(function.value + ((index + 1) * sizeof(Word)) + distance) + '\n';
    }
    return targets.append(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word));
  }

  std::string_view bytes_;
  ElfFile file_;
  // By address.
  std::map<std::uint64_t, ElfSymbol> symbols_;
  // The functions that the present item covers, and those that any does.
  std::set<std::uint64_t> visited_;
  std::set<std::uint64_t> described_;
};

}  // namespace

std::map<std::string, std::string> comparable_code(std::string_view code_object) {
  return Describer(code_object).items();
}

}  // namespace kgen
