// Reads sections, symbols and notes of a little-endian ELF64 file, through libelf.
#pragma once

#include <elf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct Elf;

namespace kgen {

struct ElfSymbol {
  std::string_view name;
  // "" for an undefined, absolute or common symbol.
  std::string_view section;
  bool defined = false;
  // STT_*, STB_* and STV_*.
  unsigned char type = 0;
  unsigned char binding = 0;
  unsigned char visibility = 0;
  std::uint64_t value = 0;
  std::uint64_t size = 0;
  // Of its Elf64_Sym in the file.
  size_t entry_offset = 0;
  // 0 when `section` is "".
  size_t section_index = 0;
};

struct ElfNote {
  std::string_view owner;
  std::uint32_t type = 0;
  std::string_view content;
};

// `bytes` must outlive the reader and all that it returns. Bad input throws a Failure.
class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes);
  static bool is_elf(std::string_view bytes);

  const Elf64_Ehdr& header() const { return header_; }
  // The first section of this name; empty for one that takes no room in the file.
  std::optional<std::string_view> section(std::string_view name) const;
  // Each name and content, in the file's order.
  std::vector<std::pair<std::string_view, std::string_view>> sections() const;
  // The bytes that the symbol covers; empty when they take no room in the file.
  std::string_view content_of(const ElfSymbol& symbol) const;
  // Both leave out the null symbol that opens a table.
  std::vector<ElfSymbol> symbols() const { return symbols_in(SHT_SYMTAB); }
  std::vector<ElfSymbol> dynamic_symbols() const { return symbols_in(SHT_DYNSYM); }
  std::vector<ElfNote> notes() const;
  // A copy of a relocatable file in which the section has this content, laid out as LLVM would.
  std::string with_section(std::string_view name, std::string_view content) const;

 private:
  const Elf64_Shdr& section_at(size_t index) const;
  std::string_view content_at(size_t index) const;
  std::string_view string_at(size_t table, size_t offset) const;
  std::string_view name_at(size_t index) const;
  std::vector<ElfSymbol> symbols_in(Elf64_Word table_type) const;

  std::string_view bytes_;
  std::shared_ptr<Elf> elf_;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
  size_t names_index_ = 0;
};

}  // namespace kgen
