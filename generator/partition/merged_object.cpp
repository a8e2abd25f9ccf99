#include "generator/partition/merged_object.h"

#include <cstdint>
#include <nlohmann/json.hpp>

#include "rules/base/text.h"

namespace kgen {
namespace {

using nlohmann::json;

constexpr std::string_view metadata_owner = "AMDGPU";
constexpr std::uint32_t metadata_type = 32;  // NT_AMDGPU_METADATA
constexpr std::string_view mark = "kgen partitions";

std::string pack(const ElfNote& note) {
  const Elf64_Nhdr header{static_cast<Elf64_Word>(note.owner.size() + 1),
                          static_cast<Elf64_Word>(note.content.size()), note.type};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  const auto pad = [&] { bytes.resize((bytes.size() + 3) / 4 * 4); };
  bytes.append(note.owner).push_back('\0');
  pad();
  bytes.append(note.content);
  pad();
  return bytes;
}

std::string merged_notes(const ElfFile& file) {
  std::string notes;
  json merged = json::object();
  json kernels = json::array();
  for (const ElfNote& note : file.notes()) {
    if (note.owner != metadata_owner || note.type != metadata_type) {
      notes += pack(note);
      continue;
    }
    const json part = json::from_msgpack(note.content);
    const json own = part.value("amdhsa.kernels", json::array());
    // A part without functions does not record the target's features.
    if (own.empty()) continue;
    merged.update(part);
    kernels.insert(kernels.end(), own.begin(), own.end());
  }
  merged["amdhsa.kernels"] = std::move(kernels);
  std::string content;
  json::to_msgpack(merged, content);
  return notes + pack({metadata_owner, metadata_type, content});
}

}  // namespace

std::string finish_merged_object(std::string_view bytes) {
  const ElfFile file(bytes);
  std::string comment(file.section(".comment").value_or(""));
  comment.append(mark).push_back('\0');
  const std::string with_notes = file.with_section(".note", merged_notes(file));
  return ElfFile(with_notes).with_section(".comment", comment);
}

bool is_partitioned(const ElfFile& code_object) {
  return contains(code_object.section(".comment").value_or(""), mark);
}

}  // namespace kgen
