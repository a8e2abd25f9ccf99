// Writes the header or the source of an `embed` target.
#include "generator/embed/embed.h"

#include "generator/actions/action.h"

namespace kgen {

void run_embed(StepRun& step) {
  EmbedSpec spec{.symbol = step.option("symbol"),
                 .cpp_namespace = step.option("namespace"),
                 .header_only = !step.option("header-only").empty(),
                 .bare_names = !step.option("bare-names").empty(),
                 .header_name = step.option("header")};
  const Strings names = step.options("name");
  const Strings targets = step.options("target");
  const Strings ids = step.options("id");
  for (size_t index = 0; index < names.size(); ++index) {
    spec.files.push_back({names[index], targets.at(index), ids.at(index),
                          step.inputs.empty() ? "" : step.inputs.at(index)});
  }
  (step.option("part") == "header" ? write_embed_header : write_embed_source)(spec,
                                                                              step.temporary());
  step.commit();
}

}  // namespace kgen
