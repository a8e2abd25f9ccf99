// kgen doctor
#include <fmt/format.h>

#include <cstdio>

#include "generator/cli/commands.h"
#include "generator/cli/saved_options.h"
#include "generator/cli/session.h"
#include "generator/cli/starter.h"
#include "generator/report/json.h"
#include "generator/report/table.h"
#include "rules/base/failure.h"
#include "rules/toolchain/probe.h"

namespace kgen {
namespace {

struct ToolchainPart {
  std::string name;
  std::string path;
  std::string version;
  std::optional<Problem> problem;
};

struct LanguageHealth {
  std::string_view language;
  Strings archs;
  StarterTrial trial;
};

std::vector<ToolchainPart> parts_of(const Toolchain& toolchain) {
  const Program& clang = toolchain.program(Tool::clang);
  if (clang.problem) return {{"clang", "", "", clang.problem}};
  std::vector<ToolchainPart> parts;
  for (size_t index = 0; index < tool_names.size(); ++index) {
    const Program& program = toolchain.programs.at(index);
    parts.push_back({std::string(tool_names.at(index)), program.path, "", program.problem});
  }
  parts[0].version = version_text(toolchain.llvm_version);
  const DeviceLibraries& libraries = toolchain.device_libraries;
  const HipSdk& hip = toolchain.hip;
  parts.push_back({"device libraries", libraries.folder, "", libraries.problem});
  parts.push_back(
      {"HIP headers", hip.root, hip.problem ? "" : version_text(hip.version), hip.problem});
  parts.push_back({"HIP runtime", hip.runtime, "", hip.runtime_problem});
  return parts;
}

LanguageHealth examine(const Starter& starter, const Toolchain& toolchain) {
  Strings tried = starter.usual_archs(toolchain);
  if (!tried.empty()) tried.resize(1);
  StarterTrial trial = try_starter(starter, toolchain, tried);
  return {starter.language, trial.problem ? Strings() : starter.buildable_archs(toolchain),
          std::move(trial)};
}

Json problem_json(const std::optional<Problem>& problem) {
  return problem ? Json{{"message", problem->message}, {"hint", problem->hint}} : Json();
}

std::string doctor_json(const Toolchain& toolchain, const std::vector<LanguageHealth>& languages) {
  Json parts = Json::array();
  for (const ToolchainPart& part : parts_of(toolchain)) {
    parts.push_back({{"name", part.name},
                     {"path", text_or_null(part.path)},
                     {"version", text_or_null(part.version)},
                     {"problem", problem_json(part.problem)}});
  }
  Json results = Json::object();
  for (const auto& [language, archs, trial] : languages) {
    results[std::string(language)] = {
        {"archs", archs}, {"built_for", trial.built}, {"problem", problem_json(trial.problem)}};
  }
  return json_document({{"format", 1},
                        {"parts", std::move(parts)},
                        {"reasons", toolchain.reasons},
                        {"options", toolchain.pinned_arguments},
                        {"languages", std::move(results)}});
}

std::string indented_words(const Strings& words) {
  constexpr size_t words_a_line = 10;
  std::string text;
  for (size_t index = 0; index < words.size(); ++index) {
    text.append(index % words_a_line == 0 ? "\n    " : " ").append(words[index]);
  }
  return text;
}

std::string doctor_text(const Toolchain& toolchain, const std::vector<LanguageHealth>& languages) {
  Table table{.columns = {{"Part"}, {"Version"}, {"Path"}}};
  std::vector<Problem> problems;
  for (const ToolchainPart& part : parts_of(toolchain)) {
    const std::string path = part.path.empty() ? "not found" : part.path;
    table.rows.push_back({part.name, part.version,
                          part.problem && !part.path.empty() ? path + " (unusable)" : path});
    if (part.problem) append_new(problems, *part.problem);
  }
  std::string text = table.aligned();
  if (!toolchain.reasons.empty()) text += "\nWhy:\n  " + join(toolchain.reasons, "\n  ") + "\n";
  text += "\nLanguages:\n";
  const LanguageHealth* listed = nullptr;
  for (const LanguageHealth& health : languages) {
    const auto& [language, archs, trial] = health;
    if (trial.problem) {
      append_new(problems, *trial.problem);
      text += fmt::format("  {}: cannot be built; see problem {}\n", language,
                          std::ranges::find(problems, *trial.problem) - problems.begin() + 1);
    } else {
      if (listed == nullptr || listed->archs != archs) listed = &health;
      text += fmt::format(
          "  {}: ok, compiled and linked for {}. Architectures:{}\n", language,
          join(trial.built, ", "),
          listed == &health ? indented_words(archs) : fmt::format(" as for {}", listed->language));
    }
  }
  if (!problems.empty()) text += "\nProblems:\n";
  for (size_t index = 0; index < problems.size(); ++index) {
    text += fmt::format("  {}. {}\n", index + 1, problems[index].message);
    if (!problems[index].hint.empty()) text += "     hint: " + problems[index].hint + "\n";
  }
  return text;
}

}  // namespace

void command_doctor(const Options& options) {
  const ToolchainRequest request =
      toolchain_request(options.reads_build ? saved_options(options) : options, "");
  const Toolchain toolchain = find_toolchain(request);
  remember_toolchain(request, toolchain);
  std::vector<LanguageHealth> languages;
  languages.reserve(starters.size());
  for (const Starter& starter : starters) languages.push_back(examine(starter, toolchain));
  fmt::print("{}", (options.json ? doctor_json : doctor_text)(toolchain, languages));
  const auto works = [](const LanguageHealth& health) { return !health.trial.problem; };
  if (std::ranges::any_of(languages, works)) return;
  std::fflush(stdout);
  throw Failure("nothing can be built", "fix the problems above");
}

}  // namespace kgen
