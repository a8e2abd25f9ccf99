#include "generator/state/kept_result.h"

namespace kgen {

std::string KeptResult::entry_path(const Layout& layout) const {
  return layout.in_state("recall/" + to_hex(hash_of(output)) + ".entry");
}

Strings KeptResult::options() const {
  Strings words{"result=" + output, "recipe=" + to_hex(recipe), "built=" + built};
  for (const std::string& source : sources) words.push_back("source=" + source);
  for (const std::string& part : parts) words.push_back("part=" + part);
  return words;
}

std::vector<KeptResult> KeptResult::parse(const Strings& options) {
  std::vector<KeptResult> results;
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
