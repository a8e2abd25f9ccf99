#include "rules/tools/recipe.h"

namespace kgen {

Recipe& Recipe::add(const Strings& arguments) {
  for (const std::string& argument : arguments) command.push_back({argument});
  return *this;
}

Recipe& Recipe::add(std::string text, Slot slot) {
  command.push_back({std::move(text), slot});
  return *this;
}

Hash Recipe::hash() const {
  Hash result = hash_of(options, hash_of(action));
  for (const Argument& argument : command) {
    result = hash_of(argument.text, result + static_cast<Hash>(argument.slot));
  }
  return result;
}

Recipe recipe_for(Tool tool, std::string_view title, const Toolchain& toolchain) {
  Recipe recipe{.title = title, .tools = {tool}};
  recipe.command.reserve(16);
  recipe.add({toolchain.path(tool)});
  return recipe;
}

}  // namespace kgen
