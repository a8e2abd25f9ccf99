#include "generator/graph/outputs_json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "generator/graph/graph.h"
#include "generator/graph/json_text.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {

void append_json_string(std::string& json, std::string_view text) {
  const bool is_plain = std::ranges::all_of(text, [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  });
  if (is_plain) {
    json.append(1, '"').append(text).append(1, '"');
  } else {
    json += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

std::string outputs_json(const Graph& graph, const Layout& layout,
                         const std::string& install_prefix) {
  const size_t prefix_size = layout.in_build("").size();
  std::string json = fmt::format("{{\n  \"format\": {}", outputs_format);
  json.reserve(graph.artifacts.size() * 130);
  const auto field = [&](std::string_view lead, std::string_view text) {
    append_json_string(json.append(lead), text);
  };
  const std::string state_folder = layout.in_state(state::folder);
  std::unordered_map<std::string_view, const Step*> makers;
  for (const Step& step : graph.steps) {
    if (!step.output.starts_with(state_folder)) makers.emplace(step.output, &step);
  }
  field(",\n  \"install_prefix\": ", install_prefix);
  json += ",\n  \"outputs\": [";
  for (const Artifact& artifact : graph.artifacts) {
    const Output& output = *artifact.output;
    field(json.ends_with('[') ? "\n    {\"path\": " : ",\n    {\"path\": ", output.path);
    field(", \"target\": ", artifact.target->name);
    field(", \"kind\": ", kind_name(artifact.target->kind));
    if (output.arch != nullptr) field(", \"target_id\": ", output.arch->text);
    if (output.arch == nullptr) json += ", \"target_id\": null";
    if (!artifact.code_objects.empty() && artifact.code_objects[0].path != artifact.path) {
      json += ", \"code_objects\": [";
      for (const ArchFile& file : artifact.code_objects) {
        field(json.ends_with('[') ? "{\"target_id\": " : ", {\"target_id\": ", file.arch->text);
        field(", \"path\": ", std::string_view(file.path).substr(prefix_size));
        json += '}';
      }
      json += ']';
    }
    if (is_among(artifact.target->kind, kinds_of(Kind::code_object, Kind::bitcode))) {
      const Step& step = *makers.at(artifact.path);
      field(", \"command\": ", to_hex(hash_of(command_of(step.rule->recipe, step))));
    }
    if (!output.install_path.empty()) field(", \"install\": ", output.install_path);
    if (!artifact.target->component.empty()) field(", \"component\": ", artifact.target->component);
    json += '}';
  }
  json += "\n  ]\n}\n";
  return json;
}

}  // namespace kgen
