#include "rules/tools/run_path.h"

#include <cstring>

#include "rules/amdgpu/elf.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// The two sections, as parts of the file's bytes.
struct DynamicTable {
  std::string_view section;
  std::string_view strings;
  std::vector<Elf64_Dyn> entries;

  explicit DynamicTable(std::string_view bytes) {
    if (!bytes.starts_with(ELFMAG "\2\1")) return;
    const ElfFile file(bytes);
    section = file.section(".dynamic").value_or("");
    strings = file.section(".dynstr").value_or("");
    entries.resize(section.size() / sizeof(Elf64_Dyn));
    section.copy(reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(Elf64_Dyn));
  }

  std::string_view text_of(const Elf64_Dyn& entry) const {
    const std::string_view rest = strings.substr(std::min(entry.d_un.d_val, strings.size()));
    return rest.substr(0, rest.find('\0'));
  }
};

bool is_run_path(const Elf64_Dyn& entry) {
  return entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH;
}

// GNU ld lets a name that ends like the run path share those bytes. Returns how many are not
// shared.
size_t own_size_of(std::string_view run_path, std::string_view bytes) {
  size_t size = run_path.size();
  for (const ElfSymbol& symbol : ElfFile(bytes).dynamic_symbols()) {
    if (run_path.ends_with(symbol.name) && symbol.name.end() == run_path.end()) {
      size = std::min(size, run_path.size() - symbol.name.size());
    }
  }
  return size;
}

}  // namespace

bool is_loader_folder(const std::string& folder) {
  const std::string tail = folder.starts_with("/usr/") ? folder.substr(4) : folder;
  return tail == "/lib" || tail == "/lib64" ||
         (parent_of(tail) == "/lib" && contains(tail, "-linux-"));
}

Strings needed_libraries(std::string_view bytes) {
  const DynamicTable table(bytes);
  Strings names;
  for (const Elf64_Dyn& entry : table.entries) {
    if (entry.d_tag == DT_NEEDED) names.emplace_back(table.text_of(entry));
  }
  return names;
}

bool has_soname(std::string_view bytes) {
  return std::ranges::count(DynamicTable(bytes).entries, DT_SONAME, &Elf64_Dyn::d_tag) != 0;
}

Strings run_path_of(std::string_view bytes) {
  const DynamicTable table(bytes);
  const auto entry = std::ranges::find_if(table.entries, is_run_path);
  return entry != table.entries.end() ? split(table.text_of(*entry), ":") : Strings();
}

void shorten_run_path(std::string& bytes, const Strings& folders) {
  DynamicTable table(bytes);
  const auto entry = std::ranges::find_if(table.entries, is_run_path);
  if (entry == table.entries.end()) return;
  const std::string_view old_text = table.text_of(*entry);
  const std::string text = join(folders, ":");
  const size_t own_size = own_size_of(old_text, bytes);
  const size_t start = old_text.ends_with(text) ? old_text.size() - text.size() : 0;
  if (!old_text.ends_with(text) && text.size() >= own_size) {
    throw Failure("the linker has left no room to change the run path", "link with lld");
  }
  const auto place_of = [&](std::string_view part) {
    return bytes.begin() + (part.data() - bytes.data());
  };
  std::fill_n(place_of(old_text), own_size, '\0');
  std::ranges::copy(text, place_of(old_text.substr(start)));
  entry->d_un.d_val += start;
  if (folders.empty()) {
    table.entries.erase(entry);
    table.entries.emplace_back();
  }
  std::memcpy(&*place_of(table.section), table.entries.data(),
              table.entries.size() * sizeof(Elf64_Dyn));
}

}  // namespace kgen
