#include "generator/report/precompiled_use.h"

#include <fmt/format.h>

#include "generator/build_dir/record.h"
#include "generator/pch/facts.h"
#include "generator/pch/source_text.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// The line that comes before an #include which the plan left out.
std::string late_include(const Compilation& compilation) {
  const std::string text = try_read_file(compilation.source->path).value_or("");
  LineReader reader(text);
  std::string first_other;
  while (const std::optional<SourceLine> line = reader.next()) {
    constexpr size_t longest = 50;
    if (line->directive != "include") {
      if (!first_other.empty()) continue;
      const std::string start = line->directive.empty() ? "" : fmt::format("#{} ", line->directive);
      first_other = start + std::string(line->text.substr(0, longest));
      continue;
    }
    const Strings name = split(line->text, "<>\"/");
    const auto is_it = [&](const std::string& header) { return contains(header, name.back()); };
    if (first_other.empty() || name.empty() ||
        std::ranges::any_of(compilation.leading_includes, is_it))
      continue;
    return fmt::format("'{}' comes before '#include {}', so that header is parsed each time",
                       first_other, line->text);
  }
  return {};
}

}  // namespace

std::string why_not_precompiled(const Step& step) {
  if (step.compilation == nullptr || step.precompiled != nullptr) return "";
  if (!step.compilation->obstacle.empty()) return step.compilation->obstacle;
  return "too few sources share its flags and first includes for one to pay";
}

std::string why_refused(const Step& step, const Layout& layout) {
  if (step.precompiled == nullptr) return "";
  const auto facts = PrecompiledFacts::load(layout.absolute(step.precompiled->output));
  return facts ? facts->obstacle : "";
}

std::string precompiled_shortfall(const Step& step, const Layout& layout) {
  if (!step.compilation->obstacle.empty()) return step.compilation->obstacle;
  for (const std::string& reason :
       {why_refused(step, layout), late_include(*step.compilation), why_not_precompiled(step)}) {
    if (!reason.empty()) return reason;
  }
  const std::optional<Record> record = Record::load(layout, step.output);
  return record && record->precompiled.empty()
             ? "its last compile did not use the planned header, which did not fit or came later"
             : "";
}

}  // namespace kgen
