#include "generator/graph/compile_commands.h"

#include "generator/graph/graph.h"
#include "generator/graph/json_text.h"

namespace kgen {

std::string compile_commands_json(const Graph& graph, const Toolchain& toolchain,
                                  const Layout& layout, const Arch* preferred) {
  const auto rank = [&](const Step* step) {
    return step->compilation->options.for_host ? 0 : step->arch == preferred ? 2 : 1;
  };
  std::map<std::string_view, const Step*> by_source;
  for (const Step& step : graph.steps) {
    if (step.compilation == nullptr || step.compilation->options.language == Language::ir) continue;
    const Step*& chosen = by_source[step.compilation->source->path];
    if (chosen == nullptr || rank(&step) > rank(chosen)) chosen = &step;
  }

  std::string json = "[";
  for (const auto& [source, step] : by_source) {
    append_json_string(json.append(json.size() == 1 ? "" : ",").append("\n  {\"directory\": "),
                       layout.ninja_dir);
    append_json_string(json.append(", \"file\": "), source);
    json += ", \"arguments\": [";
    for (const std::string& argument :
         command_of(plain_compile(toolchain, step->compilation->options), *step)) {
      append_json_string(json.append(json.ends_with('[') ? "" : ", "), argument);
    }
    json += "]}";
  }
  return json + "\n]\n";
}

}  // namespace kgen
