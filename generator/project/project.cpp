#include "generator/project/project.h"

#include "rules/base/paths.h"

namespace kgen {

const Source* Content::find(const Source& source) const {
  const std::less<> before;
  if (!before(&source, sources.data()) && before(&source, sources.data() + sources.size())) {
    return &source;
  }
  const auto found = std::ranges::find_if(sources, [&](const Source& other) {
    return other.where == source.where && other.path == source.path;
  });
  return found != sources.end() ? &*found : nullptr;
}

bool Content::skips(const std::string& path) const {
  if (skipped_paths.empty()) return false;
  for (std::string_view part = path; part.size() > 1; part = parent_of(part)) {
    if (std::binary_search(skipped_paths.begin(), skipped_paths.end(), part)) return true;
  }
  return false;
}

const Content* Target::content_for(const Arch* arch) const {
  if (arch == nullptr) return common.get();
  const auto slice = std::ranges::find(slices, arch, &Slice::arch);
  return slice != slices.end() ? slice->content.get() : nullptr;
}

bool Target::is_per_arch() const {
  return is_among(kind, kinds::per_arch) || settings().is_on("per_arch");
}

bool Target::uses(const Source& source) const {
  return std::ranges::any_of(
      slices, [&](const Slice& slice) { return slice.content->find(source) != nullptr; });
}

}  // namespace kgen
