// Stands in for the HIP runtime where there is no GPU. It checks that each kernel and variable that
// a host object registers is a defined dynamic symbol in every code object of its bundle.
//
//   clang++ -std=c++20 stand_in_runtime.cpp OBJECT... -Wl,--wrap=main -o check && ./check
//
// Static initialisers run, as they do the registering; `main` and static destructors do not.
// The program prints its counts, names each fault on stderr, and exits with 1 if there is any.
#include <elf.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr uint32_t wrapper_magic = 0x48495046;
constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view compressed_bundle_magic = "CCOB";
constexpr int hip_error_no_device = 100;

struct FatBinaryWrapper {
  uint32_t magic;
  uint32_t version;
  const char* bundle;
};

struct BundleEntryHeader {
  uint64_t offset;
  uint64_t size;
  uint64_t id_size;
};

struct CodeObject {
  std::string id;
  std::set<std::string> symbols;
};

using Bundle = std::vector<CodeObject>;

struct Registry {
  // A deque, since handles point into it.
  std::deque<Bundle> bundles;
  size_t kernels = 0;
  size_t variables = 0;
  std::vector<std::string> faults;
};

// Other objects' initialisers may run before this file's.
Registry& registry() {
  static Registry instance;
  return instance;
}

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw std::runtime_error("a code object is cut short");
  }
  return bytes.substr(offset, size);
}

template <typename T>
T read_at(std::string_view bytes, uint64_t offset) {
  T value;
  const std::string_view part = slice(bytes, offset, sizeof value);
  std::memcpy(&value, part.data(), part.size());
  return value;
}

template <typename T>
T read_next(const char*& cursor) {
  T value;
  std::memcpy(&value, cursor, sizeof value);
  cursor += sizeof value;
  return value;
}

std::set<std::string> defined_dynamic_symbols(std::string_view elf) {
  const auto header = read_at<Elf64_Ehdr>(elf, 0);
  if (!elf.starts_with(ELFMAG) || header.e_machine != EM_AMDGPU || header.e_type != ET_DYN) {
    throw std::runtime_error("an entry is not a linked AMDGPU code object");
  }
  const auto section = [&](uint64_t index) {
    return read_at<Elf64_Shdr>(elf, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  std::set<std::string> defined;
  for (uint64_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    if (table.sh_type != SHT_DYNSYM) continue;
    const Elf64_Shdr strings = section(table.sh_link);
    const std::string_view names = slice(elf, strings.sh_offset, strings.sh_size);
    for (uint64_t offset = 0; offset < table.sh_size; offset += sizeof(Elf64_Sym)) {
      const auto symbol = read_at<Elf64_Sym>(elf, table.sh_offset + offset);
      const std::string_view rest = names.substr(symbol.st_name);
      if (symbol.st_shndx != SHN_UNDEF) defined.emplace(rest.substr(0, rest.find('\0')));
    }
  }
  return defined;
}

Bundle parse_bundle(const FatBinaryWrapper& wrapper) {
  if (wrapper.magic != wrapper_magic) throw std::runtime_error("its wrapper is not HIP's");
  const auto starts_with = [&](std::string_view magic) {
    return std::string_view(wrapper.bundle, magic.size()) == magic;
  };
  if (starts_with(compressed_bundle_magic)) throw std::runtime_error("it is compressed");
  if (!starts_with(bundle_magic)) throw std::runtime_error("it is no offload bundle");
  Bundle bundle;
  const char* cursor = wrapper.bundle + bundle_magic.size();
  for (auto left = read_next<uint64_t>(cursor); left > 0; --left) {
    const auto entry = read_next<BundleEntryHeader>(cursor);
    const std::string id(cursor, entry.id_size);
    cursor += entry.id_size;
    if (id.starts_with("host-")) continue;
    bundle.push_back({id, defined_dynamic_symbols({wrapper.bundle + entry.offset, entry.size})});
  }
  if (bundle.empty()) throw std::runtime_error("it holds no code object");
  return bundle;
}

void require(const Bundle& bundle, const std::string& description, const std::string& symbol) {
  for (const CodeObject& code_object : bundle) {
    if (code_object.symbols.contains(symbol)) continue;
    registry().faults.push_back(code_object.id + " lacks " + description);
  }
}

void register_variable(const Bundle& bundle, const std::string& name) {
  ++registry().variables;
  require(bundle, "the variable " + name, name);
}

[[noreturn]] void report_and_exit() {
  const Registry& found = registry();
  size_t code_objects = 0;
  for (const Bundle& bundle : found.bundles) code_objects += bundle.size();
  for (const std::string& fault : found.faults) std::fprintf(stderr, "error: %s\n", fault.c_str());
  std::printf("%zu bundles, %zu code objects, %zu kernels, %zu variables, %zu faults\n",
              found.bundles.size(), code_objects, found.kernels, found.variables,
              found.faults.size());
  std::fflush(nullptr);
  // A static destructor might call the real runtime.
  std::_Exit(found.faults.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace

// Each function declares its parameters only up to the last that it reads.
extern "C" {

const void* __hipRegisterFatBinary(const void* wrapper) {
  Bundle& bundle = registry().bundles.emplace_back();
  try {
    bundle = parse_bundle(*static_cast<const FatBinaryWrapper*>(wrapper));
  } catch (const std::exception& error) {
    registry().faults.push_back(std::string("cannot read a bundle: ") + error.what());
  }
  return &bundle;
}

void __hipUnregisterFatBinary() {}

void __hipRegisterFunction(const void* handle, void* /*stub*/, const char* name) {
  const std::string kernel = name;
  ++registry().kernels;
  require(*static_cast<const Bundle*>(handle), "the kernel " + kernel, kernel + ".kd");
}

void __hipRegisterVar(const void* handle, void* /*shadow*/, const char* /*host_name*/,
                      const char* name) {
  register_variable(*static_cast<const Bundle*>(handle), name);
}

void __hipRegisterManagedVar(const void* handle, void** address, void* initial_value,
                             const char* name) {
  // A later initialiser may use the variable.
  *address = initial_value;
  register_variable(*static_cast<const Bundle*>(handle), name);
}

void __hipRegisterSurface(const void* handle, void* /*shadow*/, const char* /*host_name*/,
                          const char* name) {
  register_variable(*static_cast<const Bundle*>(handle), name);
}

void __hipRegisterTexture(const void* handle, void* /*shadow*/, const char* /*host_name*/,
                          const char* name) {
  register_variable(*static_cast<const Bundle*>(handle), name);
}

// With these, an object that only launches kernels links without the real runtime.
int __hipPushCallConfiguration() { return hip_error_no_device; }
int __hipPopCallConfiguration() { return hip_error_no_device; }
int hipLaunchKernel() { return hip_error_no_device; }

int __wrap_main() { report_and_exit(); }
}

// Objects without a `main` need no `--wrap`.
[[gnu::weak]] int main() { report_and_exit(); }
