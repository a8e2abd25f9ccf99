// Works out the projects, components and targets that a build's choices stand for.
#include "rules/llvm_build/selection.h"

namespace kgen {
namespace {

Strings projects_of_tools(const LlvmBuild& build, const LlvmSource& source) {
  Strings projects;
  for (const std::string& name : build.tools) {
    const auto tool = source.tools.find(name);
    if (tool == source.tools.end() || tool->second.project == "llvm") continue;
    append_new(projects, tool->second.project);
  }
  return projects;
}

bool has_runtimes(const LlvmBuild& build) {
  return !build.runtimes.empty() || !build.device_runtimes.empty();
}

bool links_clang(const Strings& projects) {
  return std::ranges::any_of(projects, [](const std::string& project) {
    return has(Strings{"clang", "clang-tools-extra", "flang", "lldb"}, project);
  });
}

// Projects that are listed although no chosen tool comes from them.
Strings whole_projects(const LlvmBuild& build, const LlvmSource& source) {
  Strings covered = projects_of_tools(build, source);
  append(covered, {"clang", "lld"});
  Strings projects = build.projects;
  std::erase_if(projects, [&](const std::string& project) { return has(covered, project); });
  return projects;
}

}  // namespace

Strings enabled_projects(const LlvmBuild& build, const LlvmSource& source) {
  Strings projects = build.projects;
  const auto enable = [&](const std::string& project) { append_new(projects, project); };
  std::ranges::for_each(projects_of_tools(build, source), enable);
  if (has(build.runtimes, "flang-rt") || has(build.device_runtimes, "flang-rt")) enable("flang");
  // The device libraries, like the runtimes, are compiled by the clang that was just built.
  if (links_clang(projects) || has_runtimes(build) || !build.external_projects.empty()) {
    enable("clang");
  }
  if (has_runtimes(build)) enable("lld");
  return projects;
}

Strings install_components(const LlvmBuild& build, const LlvmSource& source) {
  Strings components;
  for (const std::string& tool : build.tools) {
    append_new(components, source.tools.at(tool).component);
  }

  Strings installed = projects_of_tools(build, source);
  append(installed, whole_projects(build, source));
  if (links_clang(installed)) components.emplace_back("clang-resource-headers");
  if (build.shared) components.emplace_back("LLVM");
  if (build.shared && links_clang(installed)) components.emplace_back("clang-cpp");
  if (has(build.runtimes, "compiler-rt")) components.emplace_back("builtins");
  if (has_runtimes(build)) components.emplace_back("runtimes");
  return components;
}

Strings install_targets(const LlvmBuild& build, const LlvmSource& source) {
  if (build.installs_everything()) return {"install"};
  Strings targets{"install-distribution"};
  for (const std::string& project : whole_projects(build, source)) {
    targets.push_back(source.projects.at(project) + "/install");
  }
  for (const auto& [name, folder] : build.external_projects) {
    targets.push_back("tools/" + name + "/install");
  }
  return targets;
}

}  // namespace kgen
