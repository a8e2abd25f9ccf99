// kind: embed
#include "generator/embed/embed.h"
#include "generator/embed/c_text.h"
#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/ready_code.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

void add_sources(Planner& planner, const Output& header, std::vector<EmbeddedFile>& files) {
  const Target& target = planner.target();
  const auto add = [&](const Source& source, std::string id) {
    std::string path = planner.file(source.path, source.where);
    if (std::ranges::find(files, path, &EmbeddedFile::path) != files.end()) return;
    if (language_of_file(source.path) == Language::code_object) {
      if (const auto ids = prebuilt_ids(planner, source)) id = ids->at(0).text();
    }
    files.push_back(
        {planner.portable(source.path, true), target.name, std::move(id), std::move(path)});
  };
  for (const Source& source : target.common->sources) {
    if (target.slices.empty() || target.uses(source)) add(source, "");
  }
  for (const Arch* arch : archs_of(target, header)) {
    for (const Source& source : target.content_for(arch)->sources) add(source, arch->text);
  }
}

EmbedSpec spec_for(Planner& planner, const Output& header) {
  const Target& target = planner.target();
  const Values& settings = *target.content_for(header.arch)->settings;
  std::string symbol =
      c_words(target.name + (header.arch != nullptr ? "_" + header.arch->text : ""));
  if (!is_identifier(symbol)) symbol = "table_" + symbol;
  EmbedSpec spec{.symbol = settings.text("symbol", symbol),
                 .cpp_namespace = settings.text("namespace"),
                 .header_only = settings.is_on("header_only"),
                 .bare_names = settings.is_on("bare_names"),
                 .header_name = std::string(file_name_of(header.path))};
  if (spec.bare_names && !spec.header_only) {
    refuse(settings.find("bare_names")->where, "only a header-only table has named arrays",
           "add 'header_only: true'");
  }
  for (const Artifact& artifact : collect_artifacts(planner, header.arch)) {
    if (!artifact.output->link_to.empty()) continue;
    const Arch* arch = artifact.output->arch;
    spec.files.push_back({artifact.output->path, artifact.target->name,
                          arch != nullptr ? arch->text : "", artifact.path});
  }
  add_sources(planner, header, spec.files);
  try {
    check_embed_spec(spec);
  } catch (const Failure& failure) {
    const Value* name =
        settings.find(is_identifier(spec.symbol) ? Key("namespace") : Key("symbol"));
    refuse(name != nullptr && contains(failure.what(), name->text) ? name->where : target.where,
           failure.what(), failure.hint);
  }
  return spec;
}

void plan_file(Planner& planner, const EmbedSpec& spec, const Output& output, bool is_header) {
  EmbedFileSpec part{is_header,        spec.symbol,      spec.cpp_namespace,
                     spec.header_name, spec.header_only, spec.bare_names};
  Strings inputs;
  for (const EmbeddedFile& file : spec.files) {
    part.entries.push_back({file.name, file.target, file.target_id});
    if (!is_header || spec.header_only) inputs.push_back(file.path);
  }
  Step step = planner.step(std::move(part), {.title = "EMBED"}, std::move(inputs), output.arch,
                           planner.path(output));
  step.label = output.path;
  step.also_reads = planner.paths(*planner.target().content_for(output.arch)->settings, "inputs");
  planner.add(std::move(step));
  planner.add_artifact(output);
}

}  // namespace

void plan_embed(Planner& planner) {
  const std::vector<Output>& outputs = planner.target().outputs;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const EmbedSpec spec = spec_for(planner, outputs[index]);
    plan_file(planner, spec, outputs[index], true);
    if (!spec.header_only) plan_file(planner, spec, outputs[++index], false);
  }
}

}  // namespace kgen
