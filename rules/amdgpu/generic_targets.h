// Which chips run the code of which generic target.
#pragma once

#include <string_view>
#include <vector>

namespace kgen {

struct GenericTarget {
  std::string_view name;
  std::vector<std::string_view> chips;
};

const std::vector<GenericTarget>& generic_targets();
bool is_known_generic_target(std::string_view name);
// "" for a chip that no known generic target covers.
std::string_view generic_target_of(std::string_view chip);

}  // namespace kgen
