#include "rules/amdgpu/limits.h"

#include <fmt/format.h>

#include <array>

#include "rules/base/failure.h"
#include "rules/base/text.h"

namespace kgen {
namespace {

struct Limit {
  std::string_view key;
  long long Kernel::* figure;
  std::string_view unit;
};

constexpr std::array known_limits{Limit{"vgprs", &Kernel::vgprs}, Limit{"sgprs", &Kernel::sgprs},
                                  Limit{"spills", &Kernel::spills},
                                  Limit{"lds", &Kernel::lds, " bytes"},
                                  Limit{"scratch", &Kernel::scratch, " bytes"}};

const Limit& limit_named(const std::string& key) {
  Strings keys;
  for (const Limit& limit : known_limits) {
    if (limit.key == key) return limit;
    keys.emplace_back(limit.key);
  }
  throw Failure(fmt::format("unknown limit '{}'", key), "the limits are " + join(keys, ", "));
}

}  // namespace

void check_limits(const CodeObject& object, const std::string& target_id,
                  const std::map<std::string, long long>& limits) {
  Strings excesses;
  for (const auto& [key, ceiling] : limits) {
    const Limit& limit = limit_named(key);
    for (const Kernel& kernel : object.kernels) {
      if (kernel.*limit.figure <= ceiling) continue;
      excesses.push_back(fmt::format("kernel '{}' on {}: {} is {}{}, over the limit of {}",
                                     demangle(kernel.name), target_id, key, kernel.*limit.figure,
                                     limit.unit, ceiling));
    }
  }
  if (excesses.empty()) return;
  std::ranges::sort(excesses);
  if (excesses.size() > 1) {
    excesses.insert(excesses.begin(), fmt::format("{} limits are exceeded:", excesses.size()));
  }
  throw Failure(join(excesses, "\n  "), "make the kernel need less, or raise its `limits`");
}

}  // namespace kgen
