#include "generator/pch/outline.h"

#include "generator/pch/include_order.h"
#include "generator/pch/location.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// No real source reaches its headers through more, and a cycle must end.
constexpr size_t deepest_outline = 32;

}  // namespace

std::optional<Outline> Outline::of(const std::string& source, const PrecompiledFacts& facts,
                                   std::set<std::string> precompiled_files, IncludeScanner& scanner,
                                   const ScanFlags& flags) {
  Outline outline{.precompiled_files = std::move(precompiled_files)};
  // Where order counts, the last header brings all the others.
  Strings unseen =
      IncludeOrder(facts.headers).rest.empty() ? facts.headers : Strings{facts.headers.back()};
  std::string includer = source;
  Strings operands =
      leading_operands(try_read_file(source).value_or(""), "", flags.defined, Defines::count);
  for (size_t index = 0, depth = 0; !unseen.empty();) {
    if (index == operands.size() || depth == deepest_outline) return std::nullopt;
    const std::string operand = operands[index++];
    const std::string text =
        is_define(operand) ? operand : scanner.resolve(operand, includer, flags.path);
    if (text.empty()) return std::nullopt;
    const bool leads_on =
        is_project_header(text) && !outline.precompiled_files.contains(plain_spelling(text));
    outline.directives.push_back({text, operand, depth, leads_on});
    if (!leads_on) {
      std::erase(unseen, text);
      continue;
    }
    // Whatever follows its leading lines is code, so the outline ends within them or fails.
    const IncludeScanner::File& file = scanner.header_file(includer = text);
    operands = leading_operands(file.text, file.guard.value_or(""), flags.defined, Defines::count);
    index = 0;
    ++depth;
  }
  return outline;
}

Hash Outline::meaning() const {
  Hash hash = 0;
  for (const Directive& directive : directives) {
    if (!directive.leads_on)
      hash = hash_of(Strings{directive.text, directive.operand, std::to_string(directive.depth)},
                     hash);
  }
  return hash;
}

bool Outline::is_confirmed_by(const Strings& listed, StepRun& step) const {
  const auto names = [&](const Directive& directive, const std::string& path) {
    const std::string& header = directive.text;
    if (!is_system_header(header)) return path == plain_spelling(header);
    const std::string end = "/" + header.substr(1, header.size() - 2);
    return path.ends_with(end) &&
           (precompiled_files.contains(path) ||
            has(step.layout.system_dirs, real_path(path.substr(0, path.size() - end.size()))));
  };
  auto next = listed.begin();
  return std::ranges::all_of(directives, [&](const Directive& directive) {
    if (is_define(directive.text)) return true;
    // The toolchain's headers include one another in between.
    next = std::find_if(next, listed.end(), [&](const std::string& path) {
      return names(directive, path) || !step.is_system_file(path);
    });
    if (next == listed.end()) return false;
    return names(directive, *next++);
  });
}

}  // namespace kgen
