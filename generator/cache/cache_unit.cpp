#include "generator/cache/cache_unit.h"

namespace kgen {

std::string CacheUnit::entry_path(const Layout& layout) const {
  return layout.in_state("cache-lookup/" + to_hex(hash_of(output)) + ".entry");
}

Strings CacheUnit::options() const {
  Strings words{"result=" + output, "recipe=" + to_hex(recipe), "built=" + built};
  for (const std::string& source : sources) words.push_back("source=" + source);
  for (const std::string& part : parts) words.push_back("part=" + part);
  return words;
}

std::vector<CacheUnit> CacheUnit::parse(const Strings& options) {
  std::vector<CacheUnit> results;
  for (const std::string& option : options) {
    const std::string value = option.substr(option.find('=') + 1);
    if (option.starts_with("result=")) results.push_back({.output = value});
    if (results.empty()) continue;
    if (option.starts_with("recipe=")) results.back().recipe = from_hex(value);
    if (option.starts_with("built=")) results.back().built = value;
    if (option.starts_with("source=")) results.back().sources.push_back(value);
    if (option.starts_with("part=")) results.back().parts.push_back(value);
  }
  return results;
}

}  // namespace kgen
