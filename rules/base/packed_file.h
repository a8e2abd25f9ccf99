// The format of the few large files that are read while a whole build waits, where MessagePack is
// too slow. A number is its own bytes. A text or a list is its size, then its contents.
#pragma once

#include "rules/base/serialize.h"

namespace kgen {

class PackedWriter {
 public:
  static constexpr bool reads = false;

  void number(Hash value, size_t width) {
    bytes_.append(reinterpret_cast<const char*>(&value), width);
  }
  void text(std::string_view value) {
    number(value.size(), sizeof(Hash));
    bytes_ += value;
  }
  void open_struct() {}
  size_t open_list(size_t count) {
    number(count, sizeof(Hash));
    return count;
  }
  void close() {}
  std::string finish() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class PackedReader {
 public:
  static constexpr bool reads = true;
  explicit PackedReader(std::string_view bytes) : rest_(bytes) {}

  void number(Hash& value, size_t width) {
    value = 0;
    take(width).copy(reinterpret_cast<char*>(&value), width);
  }
  // A view points into the file's bytes.
  void text(auto& value) { value = take(open_list(0)); }
  void open_struct() {}
  size_t open_list(size_t /*count*/) {
    Hash count = 0;
    number(count, sizeof count);
    return count;
  }
  void close() {}
  bool is_whole() const { return is_whole_; }

 private:
  std::string_view take(size_t size) {
    is_whole_ = is_whole_ && size <= rest_.size();
    const std::string_view taken = rest_.substr(0, is_whole_ ? size : 0);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
  bool is_whole_ = true;
};

template <typename Value>
std::string pack(std::string_view mark, const Value& value) {
  return encode<PackedWriter>(std::string(mark), value);
}

template <typename Value>
std::optional<Value> unpack(std::string_view mark, std::string_view bytes) {
  return decode<PackedReader, Value>(mark, bytes);
}

}  // namespace kgen
