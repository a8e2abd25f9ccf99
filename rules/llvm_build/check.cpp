// Checks a description of an LLVM build against its source tree and against what CMake can hold.
#include "rules/llvm_build/check.h"

#include <fmt/format.h>

#include <map>

#include "rules/base/paths.h"
#include "rules/llvm_build/selection.h"

namespace kgen {
namespace {

using Problems = std::vector<LlvmProblem>;

template <typename Value>
Strings names_of(const std::map<std::string, Value>& items) {
  Strings names;
  names.reserve(items.size());
  for (const auto& [name, value] : items) names.push_back(name);
  return names;
}

std::string hint_for(const std::string& name, const Strings& known) {
  constexpr size_t longest_list = 30;
  if (std::string guess = did_you_mean(name, known); !guess.empty()) return guess;
  if (known.empty()) return "is the checkout complete?";
  if (known.size() > longest_list) return "it may belong to another version of LLVM";
  return "choose from " + join(known, ", ");
}

void check_known(const std::string& key, const std::string& noun, const Strings& names,
                 const Strings& known, Problems& problems) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (has(known, names[i])) continue;
    problems.push_back({key, i, fmt::format("the LLVM source has no {} '{}'", noun, names[i]),
                        hint_for(names[i], known)});
  }
}

void check_parts(const LlvmBuild& build, const LlvmSource& source, Problems& problems) {
  Strings backends = source.backends;
  backends.emplace_back("Native");
  check_known("backends", "back end", build.backends, backends, problems);
  check_known("projects", "project", enabled_projects(build, source), names_of(source.projects),
              problems);
  check_known("runtimes", "runtime", build.runtimes, source.runtimes, problems);
  check_known("device_runtimes", "runtime", build.device_runtimes, source.runtimes, problems);
  check_known("tools", "tool", build.tools, names_of(source.tools), problems);

  for (size_t i = 0; i < build.runtimes.size(); ++i) {
    if (!has(build.projects, build.runtimes[i])) continue;
    problems.push_back({"runtimes", i,
                        fmt::format("'{}' is both a project and a runtime", build.runtimes[i]),
                        "remove it from 'projects'"});
  }
}

bool is_cmake_name(const std::string& name) {
  return !name.empty() && !matches_pattern("*[!A-Za-z0-9_.+-]*", name);
}

// CMake's cache cuts a value at a line break, and its lists have no safe escape for a semicolon.
void check_text(const std::string& key, std::optional<size_t> index, const std::string& text,
                const std::string& forbidden, Problems& problems) {
  const size_t at = text.find_first_of(forbidden + "\r\n");
  if (at == std::string::npos) return;
  const std::string culprit =
      text[at] == '\r' || text[at] == '\n' ? "a line break" : fmt::format("'{}'", text[at]);
  problems.push_back(
      {key, index, fmt::format("LLVM's build cannot take {} in '{}'", culprit, key),
       text[at] == ';' && key == "rpath" ? "write one folder an item" : "remove it"});
}

void check_external_projects(const LlvmBuild& build, const LlvmSource& source, Problems& problems) {
  const std::string key = "external_projects";
  for (size_t i = 0; i < build.external_projects.size(); ++i) {
    const auto& [name, folder] = build.external_projects[i];
    if (!is_cmake_name(name) || name.starts_with('.')) {
      problems.push_back({key, i, fmt::format("'{}' cannot name an external project", name),
                          "use letters, digits, '-' and '_'"});
    } else if (source.projects.contains(name) ||
               is_cmake_project(join_path(build.source, "llvm/tools/" + name))) {
      problems.push_back({key, i, fmt::format("the LLVM source already has a '{}'", name),
                          "give the external project another name"});
    }
    if (!is_cmake_project(folder)) {
      problems.push_back({key, i, fmt::format("'{}' holds no CMakeLists.txt", folder),
                          "name the project's source folder, such as amd/device-libs"});
    }
    check_text(key, i, folder, ";", problems);
  }
}

void check_defines(const NamedValues& defines, Problems& problems) {
  // What is built and installed is worked out from the keys, so these must agree with them.
  const std::map<std::string, std::string> owned{{"CMAKE_INSTALL_PREFIX", "output"},
                                                 {"LLVM_DISTRIBUTION_COMPONENTS", "tools"},
                                                 {"LLVM_ENABLE_PROJECTS", "projects"},
                                                 {"LLVM_ENABLE_RUNTIMES", "runtimes"},
                                                 {"LLVM_EXPERIMENTAL_TARGETS_TO_BUILD", "backends"},
                                                 {"LLVM_EXTERNAL_PROJECTS", "external_projects"},
                                                 {"LLVM_INCLUDE_TESTS", "tests"},
                                                 {"LLVM_LINK_LLVM_DYLIB", "shared"},
                                                 {"BUILD_SHARED_LIBS", "shared"},
                                                 {"LLVM_TARGETS_TO_BUILD", "backends"}};
  const std::string key = "cmake_defines";
  for (size_t i = 0; i < defines.size(); ++i) {
    const auto& [name, value] = defines[i];
    if (!is_cmake_name(name) || name.starts_with("-D")) {
      problems.push_back({key, i, fmt::format("'{}' is not the name of a CMake variable", name),
                          "write the bare name, without -D or a type"});
    } else if (owned.contains(name)) {
      problems.push_back({key, i, fmt::format("{} cannot be set directly", name),
                          fmt::format("use the key '{}'", owned.at(name))});
    }
    check_text(key, i, value, "", problems);
  }
}

void check_debugging(const LlvmBuild& build, Problems& problems) {
  if (!build.sanitizer.empty() && !has(llvm_sanitizers(), build.sanitizer)) {
    problems.push_back({"sanitizer", std::nullopt,
                        fmt::format("unknown sanitizer '{}'", build.sanitizer),
                        hint_for(build.sanitizer, llvm_sanitizers())});
  }
  if (build.dwarf && (*build.dwarf < 2 || *build.dwarf > 5)) {
    problems.push_back({"dwarf", std::nullopt,
                        fmt::format("there is no DWARF version {}", *build.dwarf),
                        "choose from 2 to 5"});
  }
}

}  // namespace

std::vector<LlvmProblem> check(const LlvmBuild& build, const LlvmSource& source) {
  Problems problems;
  if (source.watched.empty()) {
    problems.push_back({"source", std::nullopt,
                        fmt::format("'{}' holds no llvm/CMakeLists.txt", build.source),
                        "name the top folder of an llvm-project checkout"});
  } else {
    check_parts(build, source, problems);
  }
  check_text("source", std::nullopt, build.source, ";", problems);
  check_external_projects(build, source, problems);
  // LLVM pastes the vendor into a C string, on a compiler's command line.
  check_text("vendor", std::nullopt, build.vendor, ";\"\\", problems);
  for (size_t i = 0; i < build.rpath.size(); ++i) {
    check_text("rpath", i, build.rpath[i], ";", problems);
  }
  check_debugging(build, problems);
  check_defines(build.cmake_defines, problems);
  return problems;
}

}  // namespace kgen
