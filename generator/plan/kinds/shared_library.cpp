// kind: shared_library
#include "generator/graph/library_specs.h"
#include "generator/plan/host_link.h"
#include "generator/plan/kinds/kinds.h"
#include "generator/project/kind_outputs.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// A library's real file, and then its links.
using Names = std::span<const Output>;

std::string soname_of(const Planner& planner, Names names) {
  const Values& settings = *planner.target().content_for(names[0].arch)->settings;
  const bool is_versioned = names.size() > 1;
  const std::string plain(file_name_of(names.back().path));
  return is_versioned ? plain + "." + soversion_of(settings) : plain;
}

// Its code stays in it. A dependent gets the file, and the libraries that its headers may call.
HostParts parts_for_dependents(const Planner& planner, Names names, const HostParts& own) {
  const Output& file = names[0];
  Library library{.words = {planner.path(file)}};
  library.folder = normal_path(parent_of(library.words[0]));
  for (const Output& name : names) library.made_files.push_back(planner.path(name));
  if (!file.install_path.empty()) library.installed_folder = parent_of(file.install_path);
  HostParts parts{.libraries = {std::move(library)},
                  .library_folders = own.library_folders,
                  .has_device_code = own.has_device_code};
  for (const Library& needed : own.libraries)
    parts.libraries.emplace_back(needed).is_indirect = true;
  return parts;
}

void plan_library(Planner& planner, Names names) {
  HostContents contents = plan_host_contents(planner, names[0], Packing::whole);
  Strings build_run_path = plan_host_link(planner, names[0], contents, soname_of(planner, names));
  contents.parts = parts_for_dependents(planner, names, contents.parts);
  add_host_artifact(planner, names[0], std::move(contents)).build_run_path =
      std::move(build_run_path);
  for (size_t index = 1; index < names.size(); ++index) {
    const Output& link = names[index];
    Step step = planner.step(SymlinkSpec{link.link_to}, {.title = "SYMLINK"},
                             {planner.path(names[index - 1])}, link.arch, planner.path(link));
    step.label = link.path;
    planner.add(std::move(step));
    planner.add_artifact(link);
  }
}

}  // namespace

void plan_shared_library(Planner& planner) {
  const std::vector<Output>& outputs = planner.target().outputs;
  const auto is_file = [](const Output& output) { return output.link_to.empty(); };
  for (auto file = outputs.begin(); file != outputs.end();) {
    const auto next = std::find_if(file + 1, outputs.end(), is_file);
    plan_library(planner, {file, next});
    file = next;
  }
}

}  // namespace kgen
