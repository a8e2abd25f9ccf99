// Writes the header or the source of an `embed` target.
#include "generator/embed/embed.h"
#include "generator/actions/action.h"

namespace kgen {

void run_embed(StepRun& step, const EmbedFileSpec& spec) {
  EmbedSpec table{spec.symbol, spec.cpp_namespace, spec.header_only, spec.bare_names,
                  spec.header_name};
  for (const EmbedEntry& entry : spec.entries) {
    table.files.push_back({entry.name, entry.target, entry.target_id,
                           step.inputs.empty() ? "" : step.inputs.at(table.files.size())});
  }
  (spec.is_header ? write_embed_header : write_embed_source)(table, step.temporary());
  step.commit();
}

}  // namespace kgen
