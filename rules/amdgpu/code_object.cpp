#include "rules/amdgpu/code_object.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <unordered_set>

#include "rules/amdgpu/elf.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

using nlohmann::json;

constexpr std::uint32_t metadata_note = 32;  // NT_AMDGPU_METADATA
constexpr int oldest_version = 4;

int version_of(const Elf64_Ehdr& header) {
  if (header.e_machine != EM_AMDGPU) throw Failure("not an AMDGPU code object");
  const int version = header.e_ident[EI_ABIVERSION] + 2;
  if (version < oldest_version) {
    throw Failure(fmt::format("code object version {} is too old to read", version),
                  fmt::format("build it as version {} or later", oldest_version));
  }
  return version;
}

Kernel kernel_from(const json& entry) {
  const auto figure = [&](const char* key) -> long long { return entry.value(key, 0U); };
  // A number from the compiler, and a boolean in some assembly.
  const json pair_mode = entry.value(".workgroup_processor_mode", json());
  std::string metadata;
  json::to_msgpack(entry, metadata);
  return {.name = entry.at(".name").get<std::string>(),
          .descriptor = entry.at(".symbol").get<std::string>(),
          .vgprs = figure(".vgpr_count"),
          .agprs = figure(".agpr_count"),
          .sgprs = figure(".sgpr_count"),
          .lds = figure(".group_segment_fixed_size"),
          .scratch = figure(".private_segment_fixed_size"),
          .spills = figure(".vgpr_spill_count") + figure(".sgpr_spill_count"),
          .wavefront_size = figure(".wavefront_size"),
          .max_workgroup_size = figure(".max_flat_workgroup_size"),
          .cu_mode = pair_mode == 0 || pair_mode == false,
          .metadata = std::move(metadata)};
}

void add_target(CodeObject& object, std::string_view triple_and_id) {
  const size_t chip = triple_and_id.find("gfx");
  if (chip == std::string_view::npos) {
    throw Failure(fmt::format("the code object's target '{}' names no chip", triple_and_id));
  }
  const TargetId target = TargetId::parse(triple_and_id.substr(chip));
  if (object.target && *object.target != target) {
    throw Failure(fmt::format("the code object mixes code for {} and {}", object.target->text(),
                              target.text()),
                  "build all of its parts for one target ID");
  }
  object.target = target;
}

void add_metadata(CodeObject& object, std::string_view note) {
  try {
    const json metadata = json::from_msgpack(note);
    if (const auto target = metadata.find("amdhsa.target"); target != metadata.end()) {
      add_target(object, target->get<std::string>());
    }
    if (const auto formats = metadata.find("amdhsa.printf"); formats != metadata.end()) {
      append_new(object.printf_tables, formats->get<Strings>());
    }
    for (const json& entry : metadata.at("amdhsa.kernels")) {
      object.kernels.push_back(kernel_from(entry));
    }
  } catch (const json::exception& error) {
    throw Failure(fmt::format("the code object's metadata is damaged: {}", error.what()),
                  "delete the file and build it again");
  }
}

// Each source that instantiates a template lists it, and the linker keeps the first copy.
void drop_repeats(std::vector<Kernel>& kernels) {
  std::unordered_set<std::string> seen;
  std::erase_if(kernels,
                [&](const Kernel& kernel) { return !seen.insert(kernel.descriptor).second; });
}

void add_code_sizes(std::vector<Kernel>& kernels, const ElfFile& file) {
  std::unordered_map<std::string_view, long long> sizes;
  for (const auto& table : {file.dynamic_symbols(), file.symbols()}) {
    for (const ElfSymbol& symbol : table) {
      if (symbol.type == STT_FUNC && symbol.size > 0) sizes.emplace(symbol.name, symbol.size);
    }
  }
  for (Kernel& kernel : kernels) {
    std::string_view entry = kernel.descriptor;
    if (entry.ends_with(".kd")) entry.remove_suffix(3);
    if (const auto size = sizes.find(entry); size != sizes.end()) kernel.code_size = size->second;
  }
}

}  // namespace

CodeObject read_code_object(std::string_view bytes) {
  const ElfFile file(bytes);
  CodeObject object{.version = version_of(file.header())};
  for (const ElfNote& note : file.notes()) {
    if (note.owner == "AMDGPU" && note.type == metadata_note) add_metadata(object, note.content);
  }
  drop_repeats(object.kernels);
  add_code_sizes(object.kernels, file);
  return object;
}

std::string demangle(const std::string& name) {
  // The demangler also takes types, and would turn a kernel called `f` into `float`.
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace kgen
