#include "generator/ci/jobs.h"

#include <fmt/format.h>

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

// In a host kind, the other languages are for the host.
bool is_device_code(const Source& source, const Target& target) {
  return !is_among(target.kind, kinds::host) || source.language == Language::hip ||
         source.language == Language::opencl || source.language == Language::assembly ||
         source.language == Language::ir;
}

struct Workload {
  // The device compiles of each architecture that has a part, which may need none. Those of the
  // targets with their own `archs` are under null.
  std::map<const Arch*, size_t> compiles;
  const Arch* first_fixed = nullptr;
};

Workload workload_of(const Project& project) {
  Workload work;
  for (const Target& target : project.targets) {
    if (!is_among(target.kind, kinds::compiled)) continue;
    for (const Slice& slice : target.slices) {
      bool has_part = std::ranges::any_of(slice.content->deps, [&](const Dependency& dependency) {
        return dependency.target->kind == Kind::bitcode &&
               dependency.target->content_for(slice.arch) != nullptr;
      });
      size_t compiles = 0;
      for (const Source& source : slice.content->sources) {
        if (!is_device_code(source, target)) continue;
        has_part = true;
        if (is_compiled(source.language)) ++compiles;
      }
      if (!has_part) continue;
      work.compiles[target.has_fixed_archs ? nullptr : slice.arch] += compiles;
      if (target.has_fixed_archs && work.first_fixed == nullptr) work.first_fixed = slice.arch;
    }
  }
  return work;
}

}  // namespace

std::vector<CiJob> divide_into_jobs(const Project& project, bool by_family, size_t shards) {
  const Workload work = workload_of(project);
  std::map<const Arch*, std::string> families;
  if (by_family) families = families_of(project);
  std::vector<CiJob> jobs;
  for (const Arch* arch : project.selection) {
    if (!work.compiles.contains(arch)) continue;
    const std::string& name = families.emplace(arch, arch->file_name).first->second;
    auto job = std::ranges::find(jobs, name, &CiJob::name);
    if (job == jobs.end()) job = jobs.insert(job, {name});
    for (const TargetId& id : arch->selected) job->archs.push_back(id.text());
    job->compiles += work.compiles.at(arch);
  }
  // --arch cannot be empty, though it has no effect on these targets.
  if (jobs.empty() && work.first_fixed != nullptr) {
    jobs.push_back({"fixed", {work.first_fixed->text}});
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
  if (work.first_fixed != nullptr) {
    CiJob& job = lightest(jobs);
    job.builds_fixed = true;
    job.compiles += work.compiles.at(nullptr);
  }
  for (const CiJob& more : rest) {
    CiJob& job = lightest(jobs);
    append(job.archs, more.archs);
    job.compiles += more.compiles;
  }
  return jobs;
}

}  // namespace kgen
