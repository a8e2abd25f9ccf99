#include "generator/graph/outputs_json.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "generator/graph/graph.h"
#include "generator/graph/json_text.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// The `public` settings of a target and of all that it names under `deps`.
void gather_public(const Target& target, std::vector<const Target*>& seen, Values& values) {
  if (has(seen, &target)) return;
  seen.push_back(&target);
  append(values.items, target.common->exported.items);
  for (const Dependency& dependency : target.common->deps) {
    if (dependency.named) gather_public(*dependency.target, seen, values);
  }
}

void append_public(std::string& json, const Target& target, const Layout& layout) {
  std::vector<const Target*> seen;
  Values values;
  gather_public(target, seen, values);
  for (const Key key : {Key("defines"), Key("include_dirs")}) {
    if (values.find(key) == nullptr) continue;
    json.append(", \"public_").append(key->name).append("\": [");
    for (const Value& value : values.each(key)) {
      if (!json.ends_with('[')) json += ", ";
      append_json_string(
          json, key == "defines" ? value.text : relative_path(value.text, layout.build_dir));
    }
    json += ']';
  }
}

// On one line, since the CMake package takes each line that starts an entry for an output.
void append_installed_files(std::string& json, const Project& project) {
  nlohmann::ordered_json files;
  for (const Target& target : project.targets) {
    for (const InstalledFile& file : target.installed_files) {
      if (file.install_path.empty()) continue;
      files.push_back({{"path", relative_path(file.path, project.build_dir)},
                       {"target", target.name},
                       {"install", file.install_path}});
      if (!target.component.empty()) files.back()["component"] = target.component;
    }
  }
  if (files.empty()) return;
  json += ",\n  \"files\": " + files.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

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

std::string outputs_json(const Graph& graph, const Project& project, const Layout& layout,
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
    if (is_among(artifact.target->kind, kinds::host | kinds::embed)) {
      append_public(json, *artifact.target, layout);
    }
    if (!artifact.build_run_path.empty()) {
      json += ", \"build_rpath\": [";
      for (const std::string& folder : artifact.build_run_path) {
        field(json.ends_with('[') ? "" : ", ", folder);
      }
      json += ']';
    }
    if (!output.install_path.empty()) field(", \"install\": ", output.install_path);
    if (!artifact.target->component.empty()) field(", \"component\": ", artifact.target->component);
    json += '}';
  }
  json += "\n  ]";
  append_installed_files(json, project);
  return json + "\n}\n";
}

}  // namespace kgen
