// kgen list
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/report/json.h"
#include "generator/report/table.h"
#include "generator/report/wording.h"

namespace kgen {
namespace {

using OutputsByTarget = std::map<const Target*, std::vector<const Output*>>;

std::string_view target_id_of(const Output& output) {
  return output.arch != nullptr ? output.arch->text : std::string_view();
}

std::string list_json(const Project& project, OutputsByTarget& outputs) {
  Json targets = Json::array();
  for (const Target& target : project.targets) {
    Strings archs;
    for (const Slice& slice : target.slices) archs.push_back(slice.arch->text);
    Json files = Json::array();
    for (const Output* output : outputs[&target]) {
      files.push_back({{"path", output->path}, {"target_id", text_or_null(target_id_of(*output))}});
    }
    targets.push_back({{"name", target.name},
                       {"kind", kind_name(target.kind)},
                       {"origin", target.where.text()},
                       {"archs", archs},
                       {"outputs", std::move(files)}});
  }
  return json_document(
      {{"format", 1}, {"build_dir", project.build_dir}, {"targets", std::move(targets)}});
}

std::string list_table(const Project& project, OutputsByTarget& outputs) {
  Table table{.columns = {{"Target"}, {"Kind"}, {"Arch"}, {"Output"}}};
  for (const Target& target : project.targets) {
    const std::string kind(kind_name(target.kind));
    if (outputs[&target].empty()) {
      const size_t files = target.installed_files.size();
      table.rows.push_back(
          {target.name, kind, "-",
           files == 0 ? "(skipped)" : "(" + counted(files, "file") + " to install)"});
    }
    for (const Output* output : outputs[&target]) {
      table.rows.push_back(
          {target.name, kind, output->arch != nullptr ? output->arch->text : "-", output->path});
    }
  }
  return table.aligned();
}

}  // namespace

void command_list(const Options& options) {
  Options lenient = options.reads_build ? saved_options(options) : options;
  lenient.works_without_rocm = true;
  const Session session(lenient);
  print_remarks(session);
  OutputsByTarget outputs;
  for (const Target& target : session.project.targets) {
    if (!session.unplanned || !target.skipped.empty()) continue;
    for (const Output& output : target.outputs) outputs[&target].push_back(&output);
  }
  for (const Artifact& artifact : session.graph.artifacts) {
    outputs[artifact.target].push_back(artifact.output);
  }
  fmt::print("{}", (options.json ? list_json : list_table)(session.project, outputs));
}

}  // namespace kgen
