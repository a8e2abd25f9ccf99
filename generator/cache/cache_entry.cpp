#include "generator/cache/cache_entry.h"

#include <cstring>

namespace kgen {
namespace {

constexpr std::string_view format_mark = "kgen result 2\n";

}  // namespace

std::string CacheEntry::pack() const {
  Packer out{std::string(format_mark)};
  out.number(recipe);
  out.number(inputs.size());
  for (const InputManifest& manifest : inputs) manifest.pack(out);
  made.pack(out);
  out.texts(assembler_files);
  out.text(messages);
  out.text(output);
  out.number(parts.size());
  for (const std::string_view part : parts) {
    // An uncompressed bundle holds its parts as they are, and then their places are enough.
    const void* found = memmem(output.data(), output.size(), part.data(), part.size());
    out.number(found != nullptr ? static_cast<Hash>(static_cast<const char*>(found) - output.data())
                                : output.size());
    out.number(part.size());
    if (found == nullptr) out.bytes += part;
  }
  return std::move(out.bytes);
}

std::optional<CacheEntry> CacheEntry::unpack(std::string_view bytes) {
  Unpacker in(bytes, format_mark);
  CacheEntry entry{.recipe = in.number()};
  in.list([&] { entry.inputs.push_back(InputManifest::unpack(in)); });
  entry.made = InputManifest::unpack(in);
  in.list([&] { entry.assembler_files.emplace_back(in.path()); });
  entry.messages = in.text();
  entry.output = in.text();
  in.list([&] {
    const Hash start = in.number();
    const Hash size = in.number();
    entry.parts.push_back(start < entry.output.size() ? entry.output.substr(start, size)
                                                      : in.take(size));
  });
  if (!in.is_whole()) return std::nullopt;
  return entry;
}

}  // namespace kgen
