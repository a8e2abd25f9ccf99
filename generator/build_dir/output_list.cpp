#include "generator/build_dir/output_list.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {

OutputList read_outputs_json(const std::string& build_dir) {
  const std::string path = build_dir + "/outputs.json";
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(path));
    OutputList list{.install_prefix = json.at("install_prefix")};
    for (const nlohmann::json& entry : json.at("outputs")) {
      ListedOutput& output = list.outputs.emplace_back(
          ListedOutput{entry.at("path"), entry.at("target"), entry.at("kind")});
      if (!entry.at("target_id").is_null()) output.target_id = entry.at("target_id");
      for (const nlohmann::json& file : entry.value("code_objects", nlohmann::json::array())) {
        output.code_objects.push_back({file.at("target_id"), file.at("path")});
      }
      if (output.kind == "code_object" && output.code_objects.empty()) {
        output.code_objects = {{output.target_id, output.path}};
      }
      output.install_path = entry.value("install", "");
      output.component = entry.value("component", "");
      output.command = entry.value("command", "");
      output.build_run_path = entry.value("build_rpath", std::vector<std::string>());
    }
    for (const nlohmann::json& entry : json.value("files", nlohmann::json::array())) {
      list.files.push_back({.path = entry.at("path"),
                            .target = entry.at("target"),
                            .install_path = entry.at("install"),
                            .component = entry.value("component", "")});
    }
    return list;
  } catch (const nlohmann::json::exception& error) {
    throw Failure(fmt::format("'{}' is damaged: {}", path, error.what()), "run kgen again");
  }
}

}  // namespace kgen
