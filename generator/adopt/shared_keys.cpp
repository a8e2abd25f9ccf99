#include "generator/adopt/shared_keys.h"

namespace kgen {
namespace {

// For a list whose order counts. The outer level's items come first in a command.
template <typename List>
List take_shared_start(const std::vector<Keys*>& levels, List Keys::* member) {
  List shared = levels.at(0)->*member;
  for (const Keys* level : levels) {
    shared.erase(std::ranges::mismatch(shared, level->*member).in1, shared.end());
  }
  for (Keys* level : levels) {
    List& items = level->*member;
    items.erase(items.begin(), items.begin() + std::ssize(shared));
  }
  return shared;
}

template <typename Set>
Set take_shared_items(const std::vector<Keys*>& levels, Set Keys::* member) {
  const auto holds = [](const Set& items, const auto& item) {
    return std::ranges::find(items, item) != items.end();
  };
  Set shared = levels.at(0)->*member;
  for (const Keys* level : levels) {
    if (level->*member == shared) continue;
    std::erase_if(shared, [&](const auto& item) { return !holds(level->*member, item); });
  }
  for (Keys* level : levels) {
    if (level->*member == shared) (level->*member).clear();
    std::erase_if(level->*member, [&](const auto& item) { return holds(shared, item); });
  }
  return shared;
}

}  // namespace

Keys keys_of(const ForeignCompile& compile) {
  const CompileSettings& settings = compile.command->settings;
  Keys keys{{}, settings.defines, settings.include_dirs, settings.flags};
  const auto set = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) keys.scalars.emplace(key, value);
  };
  set("language", compile.command->extension == ".hip" ? "" : "hip");
  set("std", settings.standard);
  set("optimize", settings.optimize);
  set("debug", settings.debug ? "true" : "");
  set("device_libs", settings.device_libs ? "" : "false");
  set("code_object_version", settings.code_object_version);
  set("pool", compile.pool);
  return keys;
}

Keys take_shared(const std::vector<Keys*>& levels) {
  return {take_shared_items(levels, &Keys::scalars), take_shared_items(levels, &Keys::defines),
          take_shared_start(levels, &Keys::include_dirs), take_shared_start(levels, &Keys::flags)};
}

}  // namespace kgen
