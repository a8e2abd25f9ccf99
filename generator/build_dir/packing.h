// The binary form of kgen's own files. A number is eight bytes. A text or a list is its size, then
// its contents.
#pragma once

#include <string>
#include <string_view>

#include "rules/base/hash.h"

namespace kgen {

struct Packer {
  // Starts as the mark of the format.
  std::string bytes;

  void number(Hash value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void flag(bool value) { bytes += value ? '1' : '0'; }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  void texts(const auto& values) {
    number(values.size());
    for (const std::string& value : values) text(value);
  }
};

class Unpacker {
 public:
  Unpacker(std::string_view bytes, std::string_view mark) : rest_(bytes) {
    require(take(mark.size()) == mark);
  }

  // Whether all that was taken so far was there.
  bool is_whole() const { return is_whole_; }
  void require(bool holds) { is_whole_ = is_whole_ && holds; }

  std::string_view take(size_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  Hash number() {
    Hash value = 0;
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  bool flag() { return take(1) == "1"; }
  std::string_view text() { return take(number()); }
  // A line break would end its line in a Record.
  std::string path() {
    const std::string_view taken = text();
    require(!contains(taken, "\n"));
    return std::string(taken);
  }
  void list(const auto& take_item) {
    for (Hash left = number(); left > 0 && is_whole_; --left) take_item();
  }
  Strings texts() {
    Strings values;
    list([&] { values.emplace_back(text()); });
    return values;
  }

 private:
  std::string_view rest_;
  bool is_whole_ = true;
};

}  // namespace kgen
