#include "generator/project/values.h"

namespace kgen {

const Value* Values::find(Key key) const {
  for (size_t index = items.size(); index-- > 0;) {
    if (items[index].key == key) return &items[index];
  }
  return nullptr;
}

Strings Values::texts(Key key) const {
  Strings result;
  for (const Value& value : items) {
    if (value.key == key) result.push_back(value.text);
  }
  return result;
}

std::string Values::text(Key key, std::string_view otherwise) const {
  const Value* value = find(key);
  return value != nullptr ? value->text : std::string(otherwise);
}

bool Values::is_on(Key key, bool otherwise) const {
  const Value* value = find(key);
  return value != nullptr ? value->text == "true" : otherwise;
}

Flags Values::flags(Key key) const {
  Flags result;
  for (const Value& value : each(key)) result.add(value.text, {&value});
  return result;
}

}  // namespace kgen
