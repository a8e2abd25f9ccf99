#include "rules/amdgpu/elf.h"

#include <gelf.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "rules/base/failure.h"

namespace kgen {
namespace {

[[noreturn]] void damaged(const std::string& reason) {
  throw Failure("the ELF file is damaged: " + reason, "delete it and build it again");
}

template <typename Result>
Result* checked(Result* result) {
  if (result == nullptr) damaged(elf_errmsg(-1));
  return result;
}

}  // namespace

bool ElfFile::is_elf(std::string_view bytes) { return bytes.starts_with(ELFMAG); }

ElfFile::ElfFile(std::string_view bytes) : bytes_(bytes) {
  if (!is_elf(bytes)) throw Failure("not an ELF file");
  if (bytes.size() < sizeof header_) damaged("it ends within its header");
  if (bytes[EI_CLASS] != ELFCLASS64 || bytes[EI_DATA] != ELFDATA2LSB) {
    throw Failure("not a 64-bit little-endian ELF file");
  }
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  // Nothing here has libelf write to the bytes.
  elf_ = {checked(elf_memory(const_cast<char*>(bytes.data()), bytes.size())), elf_end};
  checked(gelf_getehdr(elf_.get(), &header_));
  if (header_.e_shoff == 0) return;

  size_t count = 0;
  if (elf_getshdrnum(elf_.get(), &count) != 0 || count == 0 ||
      elf_getshdrstrndx(elf_.get(), &names_index_) != 0) {
    damaged("its table of sections lies past its end");
  }
  for (size_t index = 0; index < count; ++index) {
    checked(gelf_getshdr(elf_getscn(elf_.get(), index), &sections_.emplace_back()));
  }
}

const Elf64_Shdr& ElfFile::section_at(size_t index) const {
  if (index >= sections_.size()) damaged("it refers to a section that it lacks");
  return sections_[index];
}

std::string_view ElfFile::content_at(size_t index) const {
  const Elf64_Shdr& section = section_at(index);
  if (index == 0 || section.sh_type == SHT_NOBITS || section.sh_size == 0) return {};
  const Elf_Data* data = checked(elf_rawdata(elf_getscn(elf_.get(), index), nullptr));
  return bytes_.substr(section.sh_offset, data->d_size);
}

std::string_view ElfFile::string_at(size_t table, size_t offset) const {
  // The view must outlive libelf's copy of a compressed table.
  if ((section_at(table).sh_flags & SHF_COMPRESSED) != 0) damaged("its names are compressed");
  return checked(elf_strptr(elf_.get(), table, offset));
}

std::string_view ElfFile::name_at(size_t index) const {
  return string_at(names_index_, section_at(index).sh_name);
}

std::optional<std::string_view> ElfFile::section(std::string_view name) const {
  for (size_t index = 0; index < sections_.size(); ++index) {
    if (name_at(index) == name) return content_at(index);
  }
  return std::nullopt;
}

std::vector<std::pair<std::string_view, std::string_view>> ElfFile::sections() const {
  std::vector<std::pair<std::string_view, std::string_view>> all;
  all.reserve(sections_.size());
  for (size_t index = 0; index < sections_.size(); ++index) {
    all.emplace_back(name_at(index), content_at(index));
  }
  return all;
}

std::string_view ElfFile::content_of(const ElfSymbol& symbol) const {
  const std::string_view content = content_at(symbol.section_index);
  const size_t offset = symbol.value - section_at(symbol.section_index).sh_addr;
  return content.substr(std::min(offset, content.size()), symbol.size);
}

std::vector<ElfSymbol> ElfFile::symbols_in(Elf64_Word table_type) const {
  const auto data_of = [&](auto section) {
    const auto index = static_cast<size_t>(section - sections_.begin());
    return checked(elf_getdata(elf_getscn(elf_.get(), index), nullptr));
  };
  const auto table = std::ranges::find(sections_, table_type, &Elf64_Shdr::sh_type);
  if (table == sections_.end()) return {};
  const auto extension = std::ranges::find_if(sections_, [&](const Elf64_Shdr& section) {
    return section.sh_type == SHT_SYMTAB_SHNDX && section.sh_link == table - sections_.begin();
  });
  Elf_Data* entries = data_of(table);
  Elf_Data* large_indexes = extension != sections_.end() ? data_of(extension) : nullptr;

  std::vector<ElfSymbol> symbols;
  for (size_t index = 1; index < entries->d_size / sizeof(Elf64_Sym); ++index) {
    Elf64_Sym entry{};
    Elf32_Word section = 0;
    checked(gelf_getsymshndx(entries, large_indexes, static_cast<int>(index), &entry, &section));
    if (entry.st_shndx != SHN_XINDEX) section = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : 0;
    symbols.push_back({.name = string_at(table->sh_link, entry.st_name),
                       .section = name_at(section),
                       .defined = entry.st_shndx != SHN_UNDEF,
                       .type = static_cast<unsigned char>(GELF_ST_TYPE(entry.st_info)),
                       .binding = static_cast<unsigned char>(GELF_ST_BIND(entry.st_info)),
                       .visibility = static_cast<unsigned char>(GELF_ST_VISIBILITY(entry.st_other)),
                       .value = entry.st_value,
                       .size = entry.st_size,
                       .entry_offset = table->sh_offset + index * sizeof entry,
                       .section_index = section});
  }
  return symbols;
}

std::vector<ElfNote> ElfFile::notes() const {
  std::vector<ElfNote> notes;
  for (size_t index = 0; index < sections_.size(); ++index) {
    if (sections_[index].sh_type != SHT_NOTE) continue;
    const std::string_view content = content_at(index);
    for (size_t offset = 0; offset < content.size();) {
      Elf_Data* data = checked(elf_getdata(elf_getscn(elf_.get(), index), nullptr));
      GElf_Nhdr note{};
      size_t owner_at = 0;
      size_t content_offset = 0;
      offset = gelf_getnote(data, offset, &note, &owner_at, &content_offset);
      if (offset == 0) damaged("a note lies past the end of its section");
      const std::string_view owner = content.substr(owner_at, note.n_namesz);
      notes.push_back({.owner = owner.substr(0, owner.find('\0')),
                       .type = note.n_type,
                       .content = content.substr(content_offset, note.n_descsz)});
    }
  }
  return notes;
}

// libelf would place the sections in the order of their numbers, and LLVM does not.
std::string ElfFile::with_section(std::string_view name, std::string_view content) const {
  std::vector<Elf64_Shdr> sections = sections_;
  std::vector<size_t> by_offset(sections.size());
  std::iota(by_offset.begin(), by_offset.end(), 0);
  std::erase_if(by_offset, [&](size_t index) { return sections[index].sh_type == SHT_NULL; });
  std::ranges::sort(by_offset, {}, [&](size_t index) {
    return std::tuple(sections[index].sh_offset, !content_at(index).empty(), index);
  });
  std::string bytes(sizeof header_, '\0');
  const auto align = [&](size_t alignment) {
    bytes.resize((bytes.size() + alignment - 1) / alignment * alignment);
    return bytes.size();
  };
  for (const size_t index : by_offset) {
    Elf64_Shdr& section = sections[index];
    const bool is_replaced = name_at(index) == name;
    if (is_replaced) section.sh_size = content.size();
    section.sh_offset = align(std::max<size_t>(section.sh_addralign, 1));
    bytes += is_replaced ? content : content_at(index);
  }
  Elf64_Ehdr header = header_;
  header.e_shoff = align(alignof(Elf64_Shdr));
  bytes.append(reinterpret_cast<const char*>(sections.data()),
               sections.size() * sizeof(Elf64_Shdr));
  return bytes.replace(0, sizeof header, reinterpret_cast<const char*>(&header), sizeof header);
}

}  // namespace kgen
