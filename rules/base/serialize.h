// Walks a value's parts in the same order for writing and for reading. A struct lists its members
// as `void serialize(auto& members) { members(a, b); }`, or in a free function of that name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "rules/base/hash.h"

namespace kgen {

// A Format is the writer or the reader of state_file.h or packed_file.h.
template <typename Format>
class Serializer {
 public:
  explicit Serializer(Format& format) : format_(format) {}

  void operator()(auto&... members) {
    format_.open_struct();
    (transfer(members), ...);
    format_.close();
  }

 private:
  template <typename Value>
  void transfer(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      auto number = static_cast<Hash>(value);
      format_.number(number, sizeof value);
      if constexpr (Format::reads) value = static_cast<Value>(number);
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
      format_.text(value);
    } else if constexpr (requires { value.serialize(*this); }) {
      value.serialize(*this);
    } else if constexpr (requires { std::tuple_size<Value>::value; }) {
      std::apply(*this, value);
    } else if constexpr (requires { value.has_value(); }) {
      if (format_.open_list(value ? 1 : 0) != 0) transfer(value ? *value : value.emplace());
      format_.close();
    } else if constexpr (requires { value.size(); }) {
      transfer_items(value);
    } else {
      serialize(*this, value);
    }
  }

  template <typename Container>
  void transfer_items(Container& items) {
    size_t count = format_.open_list(items.size());
    if constexpr (Format::reads) {
      while (count-- > 0 && format_.is_whole()) read_item(items);
    } else {
      for (auto& item : items) transfer(item);
    }
    format_.close();
  }

  template <typename Container>
  void read_item(Container& items) {
    if constexpr (requires { typename Container::mapped_type; }) {
      std::pair<typename Container::key_type, typename Container::mapped_type> item;
      transfer(item);
      items.insert(std::move(item));
    } else {
      typename Container::value_type item{};
      transfer(item);
      items.insert(items.end(), std::move(item));
    }
  }

  Format& format_;
};

// `mark` names the kind of file and its version.
template <typename Writer, typename Value>
std::string encode(std::string mark, const Value& value) {
  Writer writer;
  // A writer changes nothing.
  Serializer<Writer>{writer}(mark, const_cast<Value&>(value));
  return writer.finish();
}

// Nothing for bytes that are damaged or have another mark.
template <typename Reader, typename Value>
std::optional<Value> decode(std::string_view mark, std::string_view bytes) {
  Reader reader(bytes);
  std::string found;
  std::optional<Value> value(std::in_place);
  Serializer<Reader>{reader}(found, *value);
  if (!reader.is_whole() || found != mark) value.reset();
  return value;
}

}  // namespace kgen
