// kgen list
#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/session.h"
#include "generator/cli/terminal.h"
#include "generator/report/json_parts.h"
#include "generator/report/table.h"

namespace kgen {
namespace {

using OutputsByTarget = std::map<const Target*, std::vector<const Output*>>;

std::string_view target_id_of(const Output& output) {
  return output.arch != nullptr ? output.arch->text : std::string_view();
}

std::string list_json(const Project& project, OutputsByTarget& outputs) {
  Strings targets;
  for (const Target& target : project.targets) {
    Strings archs;
    for (const Slice& slice : target.slices) archs.push_back(slice.arch->text);
    Strings files;
    for (const Output* output : outputs[&target]) {
      files.push_back(
          as_json::object({{"path", as_json::text(output->path)},
                           {"target_id", as_json::text_or_null(target_id_of(*output))}}));
    }
    targets.push_back(as_json::object({{"name", as_json::text(target.name)},
                                       {"kind", as_json::text(kind_name(target.kind))},
                                       {"origin", as_json::text(target.where.text())},
                                       {"archs", as_json::texts(archs)},
                                       {"outputs", as_json::array(files)}}));
  }
  return as_json::document({{"format", "1"},
                            {"build_dir", as_json::text(project.build_dir)},
                            {"targets", as_json::array(targets)}});
}

std::string list_table(const Project& project, OutputsByTarget& outputs) {
  Table table{.columns = {{"Target"}, {"Kind"}, {"Arch"}, {"Output"}}};
  for (const Target& target : project.targets) {
    const std::string kind(kind_name(target.kind));
    if (outputs[&target].empty()) table.rows.push_back({target.name, kind, "-", "(skipped)"});
    for (const Output* output : outputs[&target]) {
      table.rows.push_back(
          {target.name, kind, output->arch != nullptr ? output->arch->text : "-", output->path});
    }
  }
  return table.aligned();
}

}  // namespace

void command_list(const Options& options) {
  const Session session(options);
  print_diagnostics(session.diagnostics);
  OutputsByTarget outputs;
  for (const Artifact& artifact : session.graph.artifacts) {
    outputs[artifact.target].push_back(artifact.output);
  }
  fmt::print("{}", (options.json ? list_json : list_table)(session.project, outputs));
}

}  // namespace kgen
