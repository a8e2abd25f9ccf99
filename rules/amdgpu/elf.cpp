#include "rules/amdgpu/elf.h"

#include <algorithm>
#include <tuple>

#include "rules/base/failure.h"

namespace kgen {
namespace {

[[noreturn]] void damaged(const std::string& reason) {
  throw Failure("the ELF file is damaged: " + reason, "delete it and build it again");
}

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) damaged("a part lies past its end");
  return bytes.substr(offset, size);
}

template <typename Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
  Record record;
  slice(bytes, offset, sizeof record).copy(reinterpret_cast<char*>(&record), sizeof record);
  return record;
}

std::string_view string_at(std::string_view table, size_t offset) {
  const size_t end = table.find('\0', offset);
  if (end == std::string_view::npos) damaged("a name lies outside its string table");
  return table.substr(offset, end - offset);
}

}  // namespace

bool ElfFile::is_elf(std::string_view bytes) { return bytes.starts_with(ELFMAG); }

ElfFile::ElfFile(std::string_view bytes) : bytes_(bytes) {
  if (!is_elf(bytes)) throw Failure("not an ELF file");
  header_ = record_at<Elf64_Ehdr>(bytes, 0);
  if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_ident[EI_DATA] != ELFDATA2LSB) {
    throw Failure("not a 64-bit little-endian ELF file");
  }
  if (header_.e_shoff == 0) return;

  // Numbers that do not fit the header's 16 bits stand in the first section.
  const auto first = record_at<Elf64_Shdr>(bytes, header_.e_shoff);
  const size_t count = header_.e_shnum != 0 ? header_.e_shnum : first.sh_size;
  const size_t names = header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : first.sh_link;
  for (size_t index = 0; index < count; ++index) {
    sections_.push_back(record_at<Elf64_Shdr>(bytes, header_.e_shoff + index * sizeof first));
  }
  section_names_ = content_of(section_at(names));
}

const Elf64_Shdr& ElfFile::section_at(size_t index) const {
  if (index >= sections_.size()) damaged("it refers to a section that it lacks");
  return sections_[index];
}

std::string_view ElfFile::content_of(const Elf64_Shdr& section) const {
  if (section.sh_type == SHT_NOBITS) return {};
  return slice(bytes_, section.sh_offset, section.sh_size);
}

std::string_view ElfFile::name_of(const Elf64_Shdr& section) const {
  return string_at(section_names_, section.sh_name);
}

std::optional<std::string_view> ElfFile::section(std::string_view name) const {
  for (const Elf64_Shdr& section : sections_) {
    if (name_of(section) == name) return content_of(section);
  }
  return std::nullopt;
}

std::vector<std::pair<std::string_view, std::string_view>> ElfFile::sections() const {
  std::vector<std::pair<std::string_view, std::string_view>> all;
  all.reserve(sections_.size());
  for (const Elf64_Shdr& section : sections_)
    all.emplace_back(name_of(section), content_of(section));
  return all;
}

std::string_view ElfFile::content_of(const ElfSymbol& symbol) const {
  const Elf64_Shdr& section = section_at(symbol.section_index);
  const std::string_view content = symbol.section_index != 0 ? content_of(section) : "";
  return content.substr(std::min<size_t>(symbol.value - section.sh_addr, content.size()),
                        symbol.size);
}

std::string_view ElfFile::large_indexes_of(const Elf64_Shdr& table) const {
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type == SHT_SYMTAB_SHNDX && &section_at(section.sh_link) == &table) {
      return content_of(section);
    }
  }
  return {};
}

std::vector<ElfSymbol> ElfFile::symbols_in(Elf64_Word table_type) const {
  const auto table = std::ranges::find(sections_, table_type, &Elf64_Shdr::sh_type);
  if (table == sections_.end()) return {};
  const std::string_view entries = content_of(*table);
  const std::string_view names = content_of(section_at(table->sh_link));
  const std::string_view large_indexes = large_indexes_of(*table);

  std::vector<ElfSymbol> symbols;
  for (size_t index = 1; index < entries.size() / sizeof(Elf64_Sym); ++index) {
    const size_t offset = index * sizeof(Elf64_Sym);
    const auto entry = record_at<Elf64_Sym>(entries, offset);
    size_t section = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : 0;
    if (entry.st_shndx == SHN_XINDEX) {
      section = record_at<Elf64_Word>(large_indexes, index * sizeof(Elf64_Word));
    }
    symbols.push_back(
        {.name = string_at(names, entry.st_name),
         .section = name_of(section_at(section)),
         .defined = entry.st_shndx != SHN_UNDEF,
         .type = static_cast<unsigned char>(ELF64_ST_TYPE(entry.st_info)),
         .binding = static_cast<unsigned char>(ELF64_ST_BIND(entry.st_info)),
         .visibility = static_cast<unsigned char>(ELF64_ST_VISIBILITY(entry.st_other)),
         .value = entry.st_value,
         .size = entry.st_size,
         .entry_offset = table->sh_offset + offset,
         .section_index = section});
  }
  return symbols;
}

std::vector<ElfNote> ElfFile::notes() const {
  std::vector<ElfNote> notes;
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type != SHT_NOTE) continue;
    const std::string_view content = content_of(section);
    const size_t alignment = section.sh_addralign == 8 ? 8 : 4;
    const auto aligned = [&](size_t offset) { return (offset + alignment - 1) & ~(alignment - 1); };
    for (size_t offset = 0; offset < content.size();) {
      const auto note = record_at<Elf64_Nhdr>(content, offset);
      const std::string_view owner = slice(content, offset + sizeof note, note.n_namesz);
      offset = aligned(offset + sizeof note + note.n_namesz);
      notes.push_back({.owner = owner.substr(0, owner.find('\0')),
                       .type = note.n_type,
                       .content = slice(content, offset, note.n_descsz)});
      offset = aligned(offset + note.n_descsz);
    }
  }
  return notes;
}

std::string ElfFile::with_section(std::string_view name, std::string_view content) const {
  std::vector<Elf64_Shdr> sections = sections_;
  std::vector<Elf64_Shdr*> by_offset;
  for (Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_NULL) by_offset.push_back(&section);
  }
  std::ranges::sort(by_offset, {}, [&](const Elf64_Shdr* section) {
    return std::tuple(section->sh_offset, !content_of(*section).empty(), section);
  });
  std::string bytes(sizeof header_, '\0');
  const auto align = [&](size_t alignment) {
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
    return bytes.size();
  };
  for (Elf64_Shdr* section : by_offset) {
    const bool is_replaced = name_of(*section) == name;
    const std::string_view data = is_replaced ? content : content_of(*section);
    if (is_replaced) section->sh_size = content.size();
    section->sh_offset = align(std::max<size_t>(section->sh_addralign, 1));
    bytes += data;
  }
  Elf64_Ehdr header = header_;
  header.e_shoff = align(alignof(Elf64_Shdr));
  bytes.append(reinterpret_cast<const char*>(sections.data()),
               sections.size() * sizeof(Elf64_Shdr));
  return bytes.replace(0, sizeof header, reinterpret_cast<const char*>(&header), sizeof header);
}

}  // namespace kgen
