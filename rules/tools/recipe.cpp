#include "rules/tools/recipe.h"

namespace kgen {

Recipe& Recipe::add(const Strings& arguments, Origin origin) {
  for (const std::string& argument : arguments) command.push_back({argument, Slot::none, origin});
  return *this;
}

Recipe& Recipe::add_flags(const Flags& flags) {
  for (size_t index = 0; index < flags.words().size(); ++index) {
    command.push_back({flags.words()[index], Slot::none, flags.origin(index)});
  }
  return *this;
}

Recipe& Recipe::add_slot(std::string text, Slot slot) {
  command.push_back({std::move(text), slot});
  return *this;
}

Recipe& Recipe::add_form(const Strings& flags) {
  for (const std::string& flag : flags) add_slot(flag, Slot::form);
  return *this;
}

Hash Recipe::hash() const {
  Hash result = hash_of(side_folder, static_cast<Hash>(makes));
  for (const Argument& argument : command) {
    result = hash_of(argument.text, result + static_cast<Hash>(argument.slot));
  }
  return result;
}

Recipe recipe_for(Tool tool, std::string_view title, FileType makes, Work work,
                  const Toolchain& toolchain) {
  Recipe recipe{.title = title, .makes = makes, .work = work, .tools = {tool}};
  recipe.command.reserve(24);
  recipe.add({toolchain.path(tool)});
  return recipe;
}

}  // namespace kgen
