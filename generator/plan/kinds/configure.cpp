// kind: configure
#include <fmt/format.h>
#include <unistd.h>

#include "generator/graph/library_specs.h"
#include "generator/plan/fill_template.h"
#include "generator/plan/inherit.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/plan/source_error.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

TemplateValues values_of(const Planner& planner) {
  TemplateValues values = planner.project.options;
  for (const auto& [name, items] : planner.project.list_options) values[name] = join(items, " ");
  for (const Value& value : planner.target().settings().each("values")) {
    values[value.name] = value.text;
  }
  return values;
}

// Generation fills it, so that a name without a value is an error before the build.
std::string filled_text(Planner& planner, const Source& source) {
  if (is_made(planner, source.path)) {
    refuse(source, "a template is filled before the build, which has yet to make this one",
           "fill it in the command that makes it");
  }
  planner.graph.watched.push_back(source.path);
  try {
    return fill_template(read_file(source.path), planner.label_of(source), values_of(planner));
  } catch (const Failure& failure) {
    refuse(source, failure.what(),
           failure.hint.empty() ? "check that it can be read" : failure.hint);
  }
}

}  // namespace

void plan_configure(Planner& planner) {
  for (const Output& output : planner.target().outputs) {
    const Source& source = *output.source;
    const std::string text = planner.constant_file("configured-" + to_hex(hash_of(output.path)),
                                                   filled_text(planner, source));
    const ConfigureSpec spec{.is_executable = access(source.path.c_str(), X_OK) == 0};
    Step step = planner.step(spec, {.title = "CONFIGURE"}, {text}, nullptr, planner.path(output));
    step.label = output.path;
    planner.add(std::move(step));
    planner.add_artifact(output);
  }
}

}  // namespace kgen
