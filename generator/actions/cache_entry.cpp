#include "generator/actions/cache_entry.h"

#include <cstring>

namespace kgen {
namespace {

constexpr std::string_view format_mark = "kgen result 1\n";

// A number is eight bytes. A text or a list is its size, then its contents.
struct Packer {
  std::string bytes{format_mark};

  void number(Hash value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  void texts(const auto& values) {
    number(values.size());
    for (const std::string& value : values) text(value);
  }
};

struct Unpacker {
  std::string_view rest;
  bool is_whole = true;

  std::string_view take(size_t size) {
    is_whole = is_whole && size <= rest.size();
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
  Hash number() {
    Hash value = 0;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  std::string_view text() { return take(number()); }
  // A line break would end its line in a Record.
  std::string_view path() {
    const std::string_view taken = text();
    is_whole = is_whole && !contains(taken, "\n");
    return taken;
  }
  template <typename TakeItem>
  void list(TakeItem take_item) {
    for (Hash left = number(); left > 0 && is_whole; --left) take_item();
  }
};

}  // namespace

std::vector<std::string_view> CacheEntry::read_paths() const {
  std::vector<std::string_view> paths;
  paths.reserve(reads.size());
  for (const Read& read : reads) paths.push_back(read.path);
  return paths;
}

std::string CacheEntry::pack() const {
  Packer out;
  out.number(recipe);
  out.number(reads.size());
  for (const Read& read : reads) {
    out.text(read.path);
    out.number(read.content);
    out.number(read.stamp);
  }
  out.texts(search.folders);
  out.texts(search.names);
  out.number(search.is_open_ended ? 1 : 0);
  out.number(candidates);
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
  Unpacker in{bytes};
  if (in.take(format_mark.size()) != format_mark) return std::nullopt;
  CacheEntry entry{.recipe = in.number()};
  in.list([&] { entry.reads.push_back({in.path(), in.number(), in.number()}); });
  in.list([&] { entry.search.folders.emplace(in.path()); });
  in.list([&] { entry.search.names.emplace(in.text()); });
  entry.search.is_open_ended = in.number() != 0;
  entry.candidates = in.number();
  in.list([&] { entry.assembler_files.emplace_back(in.path()); });
  entry.messages = in.text();
  entry.output = in.text();
  in.list([&] {
    const Hash start = in.number();
    const Hash size = in.number();
    entry.parts.push_back(start < entry.output.size() ? entry.output.substr(start, size)
                                                      : in.take(size));
  });
  if (!in.is_whole) return std::nullopt;
  return entry;
}

}  // namespace kgen
