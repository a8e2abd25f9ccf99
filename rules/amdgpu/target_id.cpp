#include "rules/amdgpu/target_id.h"

#include <fmt/format.h>

#include <ranges>

#include "rules/base/failure.h"
#include "rules/base/text.h"

namespace kgen {

TargetId TargetId::parse(std::string_view text) {
  const Strings parts = split(lowercase(trim(text)), ":");
  if (parts.empty()) throw Failure("the target ID is empty", "name a chip, such as gfx90a");
  TargetId id{.chip = parts[0]};
  for (size_t index = 1; index < parts.size(); ++index) {
    const std::string& part = parts[index];
    if (!part.ends_with('+') && !part.ends_with('-')) {
      throw Failure(fmt::format("feature '{}' in '{}' is neither on nor off", part, text),
                    fmt::format("write '{0}+' or '{0}-'", part));
    }
    if (!id.features.emplace(part.substr(0, part.size() - 1), part.ends_with('+')).second) {
      throw Failure(fmt::format("'{}' sets a feature twice", text), "keep one of them");
    }
  }
  return id;
}

std::string TargetId::text() const {
  std::string result = chip;
  for (const auto& [name, on] : features) result.append(":").append(name).append(on ? "+" : "-");
  return result;
}

std::string TargetId::file_name() const { return replace_all(text(), ":", "-"); }

bool TargetId::serves(const TargetId& other) const {
  return chip == other.chip && std::ranges::includes(other.features, features);
}

bool TargetId::conflicts_with(const TargetId& other) const {
  return chip == other.chip &&
         !std::ranges::equal(std::views::keys(features), std::views::keys(other.features));
}

}  // namespace kgen
