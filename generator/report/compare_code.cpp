#include "generator/report/compare_code.h"

#include <fmt/format.h>

#include <cstddef>
#include <map>

#include "generator/partition/comparable_code.h"
#include "generator/partition/merged_object.h"
#include "rules/amdgpu/code_object.h"
#include "rules/amdgpu/elf.h"
#include "rules/base/files.h"
#include "rules/base/scratch_folder.h"
#include "rules/tools/bundler.h"

namespace kgen {
namespace {

constexpr std::string_view fat_binary_section = ".hip_fatbin";

// Things of one sort in a file: what each is called in a sentence, and its content.
using Items = std::map<std::string, std::string>;

Strings item_differences(const Items& built, const Items& reference) {
  Strings lines;
  for (const auto& [name, content] : reference) {
    const auto own = built.find(name);
    if (own == built.end()) lines.push_back(name + " is missing");
    if (own != built.end() && own->second != content) lines.push_back(name + " differs");
  }
  for (const auto& [name, content] : built) {
    if (!reference.contains(name)) lines.push_back(name + " is not in the plain build");
  }
  return lines;
}

// A back end that starts from bitcode numbers its own new labels from the start again.
bool is_local_label(const ElfSymbol& symbol) { return symbol.name.starts_with(".L"); }

Items symbols_of(const ElfFile& file) {
  Items items;
  for (const auto& table : {file.symbols(), file.dynamic_symbols()}) {
    for (const ElfSymbol& symbol : table) {
      if (symbol.name.empty() || symbol.name.ends_with(".kd") || is_local_label(symbol)) continue;
      const char* sort = !symbol.defined           ? "the reference to"
                         : symbol.type == STT_FUNC ? "the function"
                                                   : "the symbol";
      items[fmt::format("{} '{}'", sort, demangle(std::string(symbol.name)))] =
          fmt::format("{} {} {} {}", symbol.binding, symbol.visibility, symbol.section,
                      file.content_of(symbol));
    }
  }
  return items;
}

Items metadata_of(std::string_view code_object) {
  Items items;
  for (const Kernel& kernel : read_code_object(code_object).kernels) {
    items[fmt::format("the metadata of the kernel '{}'", demangle(kernel.name))] = kernel.metadata;
  }
  return items;
}

// Relocations name a symbol by its place here.
std::string symbol_table_of(std::string_view bytes) {
  constexpr size_t after_name = offsetof(Elf64_Sym, st_info);
  std::string table;
  for (const ElfSymbol& symbol : ElfFile(bytes).symbols()) {
    table.append(is_local_label(symbol) ? ".L" : symbol.name)
        .append(bytes.substr(symbol.entry_offset + after_name, sizeof(Elf64_Sym) - after_name));
  }
  return table;
}

Items sections_of(std::string_view bytes) {
  const ElfFile file(bytes);
  Items items{{"the symbol table", symbol_table_of(bytes)}};
  for (const auto& [name, content] : file.sections()) {
    // A precompiled header leaves the toolchain's `using` declarations out of debug information.
    const bool is_debug = name.starts_with(".debug_") || name.starts_with(".rela.debug_");

    const bool is_symbol_table = name == ".symtab" || name == ".strtab";
    if (name != fat_binary_section && !is_debug && !is_symbol_table)
      items[fmt::format("the section '{}'", name)] += content;
  }
  return items;
}

Strings elf_differences(std::string_view built, std::string_view reference) {
  const ElfFile ours(built);
  const ElfFile theirs(reference);
  const bool has_parts = is_partitioned(ours);
  Strings lines = has_parts ? item_differences(comparable_code(built), comparable_code(reference))
                            : item_differences(symbols_of(ours), symbols_of(theirs));
  if (theirs.header().e_machine == EM_AMDGPU) {
    append(lines, item_differences(metadata_of(built), metadata_of(reference)));
  }
  if (ours.header().e_flags != theirs.header().e_flags ||
      ours.header().e_machine != theirs.header().e_machine) {
    lines.emplace_back("the target in the ELF header differs");
  }
  if (has_parts) return lines;
  // Only they can show what no symbol covers.
  return lines.empty() ? item_differences(sections_of(built), sections_of(reference)) : lines;
}

// By target ID.
Items entries_of(const Toolchain& toolchain, std::string_view bundle) {
  Items entries;
  if (bundle.empty()) return entries;
  const ScratchFolder folder;
  const std::string file = folder.path() + "/bundle";
  write_file(file, bundle);
  for (const TargetId& id : list_bundle(toolchain, file)) {
    entries[id.text()] = read_bundle_entry(toolchain, file, id);
  }
  return entries;
}

Strings entry_differences(const Items& built, const Items& reference) {
  Strings lines;
  for (const auto& [id, code] : reference) {
    const auto own = built.find(id);
    const Strings found = own == built.end()      ? Strings{"the code is missing"}
                          : own->second == code   ? Strings()
                          : ElfFile::is_elf(code) ? elf_differences(own->second, code)
                                                  : Strings{"the code differs"};
    for (const std::string& line : found) lines.push_back(fmt::format("{}: {}", id, line));
  }
  for (const auto& [id, code] : built) {
    if (!reference.contains(id)) lines.push_back(id + ": the code is not in the plain build");
  }
  return lines;
}

// The host registers a kernel or a variable by the name that it has on the device.
Items registrations_of(const ElfFile& host, const Items& code_objects) {
  std::string texts;
  for (const auto& [name, content] : host.sections()) {
    if (name.starts_with(".rodata")) texts += content;
  }
  Items items;
  for (const auto& [id, code] : code_objects) {
    if (!ElfFile::is_elf(code)) continue;
    for (const ElfSymbol& symbol : ElfFile(code).dynamic_symbols()) {
      const std::string name(symbol.name);
      if (contains(texts, name + '\0'))
        items[fmt::format("the registration of '{}'", demangle(name))];
    }
  }
  return items;
}

Strings host_differences(const Toolchain& toolchain, std::string_view built,
                         std::string_view reference) {
  const ElfFile ours(built);
  const ElfFile theirs(reference);
  const Items our_code = entries_of(toolchain, ours.section(fat_binary_section).value_or(""));
  const Items their_code = entries_of(toolchain, theirs.section(fat_binary_section).value_or(""));
  Strings host =
      item_differences(registrations_of(ours, their_code), registrations_of(theirs, their_code));
  append(host, elf_differences(built, reference));
  Strings lines = entry_differences(our_code, their_code);
  for (const std::string& line : host) lines.push_back("host: " + line);
  return lines;
}

}  // namespace

Strings code_differences(const Toolchain& toolchain, const std::string& built,
                         const std::string& reference) {
  const std::optional<std::string> ours = try_read_file(built);
  const std::string theirs = read_file(reference);
  if (!ours) return {"it is not built"};
  if (ours == theirs) return {};
  if (is_bundle(*ours)) {
    const std::string_view bundle =
        is_bundle(theirs) ? theirs : ElfFile(theirs).section(fat_binary_section).value_or("");
    return entry_differences(entries_of(toolchain, *ours), entries_of(toolchain, bundle));
  }
  if (!ElfFile::is_elf(*ours) || !ElfFile::is_elf(theirs)) return {"the bytes differ"};
  return ElfFile(theirs).header().e_machine == EM_AMDGPU
             ? elf_differences(*ours, theirs)
             : host_differences(toolchain, *ours, theirs);
}

}  // namespace kgen
