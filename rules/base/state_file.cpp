#include "rules/base/state_file.h"

#include <nlohmann/json.hpp>

namespace kgen {

using nlohmann::json;

struct StateCursor {
  struct OpenList {
    // Null once the reader has met something else.
    json* items = nullptr;
    size_t next = 0;
  };

  json document = json::array();
  std::vector<OpenList> lists{{&document}};
  bool is_whole = true;

  json& add(json value) const { return lists.back().items->emplace_back(std::move(value)); }

  json* take(json::value_t type) {
    auto& [items, next] = lists.back();
    is_whole = is_whole && next < items->size() && (*items)[next].type() == type;
    return is_whole ? &(*items)[next++] : nullptr;
  }
};

StateWriter::StateWriter() : cursor_(std::make_unique<StateCursor>()) {}
StateWriter::~StateWriter() = default;

void StateWriter::number(Hash value, size_t /*width*/) { cursor_->add(value); }
void StateWriter::text(std::string_view value) { cursor_->add(value); }

size_t StateWriter::open_list(size_t count) {
  cursor_->lists.push_back({&cursor_->add(json::array())});
  return count;
}

void StateWriter::close() { cursor_->lists.pop_back(); }

std::string StateWriter::finish() const {
  std::string bytes;
  json::to_msgpack(cursor_->document.front(), bytes);
  return bytes;
}

StateReader::StateReader(std::string_view bytes) : cursor_(std::make_unique<StateCursor>()) {
  cursor_->add(json::from_msgpack(bytes, /*strict=*/true, /*allow_exceptions=*/false));
}

StateReader::~StateReader() = default;

void StateReader::number(Hash& value, size_t /*width*/) {
  if (const json* item = cursor_->take(json::value_t::number_unsigned)) item->get_to(value);
}

void StateReader::text(std::string& value) {
  if (json* item = cursor_->take(json::value_t::string)) {
    value = std::move(item->get_ref<std::string&>());
  }
}

size_t StateReader::open_list(size_t /*count*/) {
  json* items = cursor_->take(json::value_t::array);
  cursor_->lists.push_back({items});
  return items != nullptr ? items->size() : 0;
}

void StateReader::close() { cursor_->lists.pop_back(); }
bool StateReader::is_whole() const { return cursor_->is_whole; }

}  // namespace kgen
