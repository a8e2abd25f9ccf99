#include "generator/ci/jobs.h"

#include <fmt/format.h>

#include "generator/graph/parts.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

// The smallest family that holds an architecture names it, since families may nest.
std::map<const Arch*, std::string> families_of(const Project& project) {
  std::multimap<size_t, std::pair<std::string, Archs>> by_size;
  for (const std::string& family : project.arch_table->family_names()) {
    Archs members = project.selection;
    std::erase_if(members, [&](const Arch* arch) {
      return !project.arch_table->matches({"families", family}, *arch);
    });
    by_size.emplace(members.size(), std::pair(family, members));
  }
  std::map<const Arch*, std::string> families;
  for (const auto& [size, family] : by_size) {
    for (const Arch* arch : family.second) families.emplace(arch, family.first);
  }
  return families;
}

CiJob& lightest(std::vector<CiJob>& jobs) {
  return *std::ranges::min_element(jobs, {}, &CiJob::compiles);
}

// Device compiles by architecture; those of targets with their own `archs` are under null.
std::map<const Arch*, size_t> count_compiles(const Graph& graph) {
  std::map<const Arch*, size_t> counts;
  for (const Step& step : graph.steps) {
    if (step.compilation != nullptr && !step.compilation->options.for_host) {
      ++counts[step.target->has_fixed_archs ? nullptr : step.arch];
    }
  }
  return counts;
}

}  // namespace

std::vector<CiJob> divide_into_jobs(const Project& project, const Graph& graph, bool by_family,
                                    size_t shards) {
  std::map<const Arch*, size_t> compiles = count_compiles(graph);
  std::map<const Arch*, std::string> families;
  if (by_family) families = families_of(project);
  std::vector<CiJob> jobs;
  for (const Arch* arch : project.selection) {
    const std::string& name = families.emplace(arch, arch->file_name).first->second;
    auto job = std::ranges::find(jobs, name, &CiJob::name);
    if (job == jobs.end()) job = jobs.insert(job, {name});
    for (const TargetId& id : arch->selected) job->archs.push_back(id.text());
    job->compiles += compiles[arch];
  }

  const std::vector<Part> parts = parts_of(graph);
  const auto fixed = std::ranges::find_if(
      parts, [](const Part& part) { return part.artifact->target->has_fixed_archs; });
  // --arch cannot be empty, though it has no effect on these targets.
  if (jobs.empty() && fixed != parts.end()) jobs.push_back({"fixed", {fixed->arch->text}});
  if (jobs.empty()) {
    throw Failure("the project has no device code to divide among jobs",
                  "add 'archs' at the top of the file, or pass --arch");
  }

  // The heaviest start a shard each, and each of the rest joins the lightest.
  std::vector<CiJob> rest;
  if (shards > 0) {
    std::ranges::sort(jobs, [](const CiJob& left, const CiJob& right) {
      return std::tie(right.compiles, left.name) < std::tie(left.compiles, right.name);
    });
    for (size_t index = 0; index < jobs.size(); ++index) {
      jobs[index].name = fmt::format("shard-{}", index + 1);
      if (index >= shards) rest.push_back(jobs[index]);
    }
    jobs.resize(jobs.size() - rest.size());
  }
  if (fixed != parts.end()) {
    CiJob& job = lightest(jobs);
    job.builds_fixed = true;
    job.compiles += compiles[nullptr];
  }
  for (const CiJob& more : rest) {
    CiJob& job = lightest(jobs);
    append(job.archs, more.archs);
    job.compiles += more.compiles;
  }
  return jobs;
}

}  // namespace kgen
