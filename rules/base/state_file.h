// kgen's state files are MessagePack, which unlike JSON can hold a path that is not UTF-8. Only
// state_file.cpp includes nlohmann-json for them, since that header is slow to compile.
#pragma once

#include <memory>

#include "rules/base/serialize.h"

namespace kgen {

// The document, and the lists in it that are open.
struct StateCursor;

class StateWriter {
 public:
  static constexpr bool reads = false;
  StateWriter();
  ~StateWriter();

  void number(Hash value, size_t width);
  void text(std::string_view value);
  void open_struct() { open_list(0); }
  size_t open_list(size_t count);
  void close();
  std::string finish() const;

 private:
  std::unique_ptr<StateCursor> cursor_;
};

class StateReader {
 public:
  static constexpr bool reads = true;
  explicit StateReader(std::string_view bytes);
  ~StateReader();

  void number(Hash& value, size_t width);
  void text(std::string& value);
  void open_struct() { open_list(0); }
  size_t open_list(size_t count);
  void close();
  bool is_whole() const;

 private:
  std::unique_ptr<StateCursor> cursor_;
};

template <typename Value>
std::string encode_state(std::string_view mark, const Value& value) {
  return encode<StateWriter>(std::string(mark), value);
}

template <typename Value>
std::optional<Value> decode_state(std::string_view mark, std::string_view bytes) {
  return decode<StateReader, Value>(mark, bytes);
}

}  // namespace kgen
