// Finds the source and the architecture that a command line names.
#pragma once

#include <string>
#include <vector>

#include "generator/project/project.h"

namespace kgen {

struct NamedSource {
  // Absolute.
  std::string path;
  // Those that compile it.
  std::vector<const Target*> targets;
};

// `name` is a path from the present folder or from the project's, or the end of a path. Nothing
// when no source fits; throws a Failure when several do. With `only`, among that target's sources.
std::optional<NamedSource> find_source(const Project& project, const std::string& name,
                                       const Target* only = nullptr);
// The same, but it throws a Failure with a hint in place of returning nothing.
NamedSource source_named(const Project& project, const std::string& name,
                         const Target* only = nullptr);

// Whether `name`, as in `--arch gfx90a`, means the code for `id`. Features may be left out.
bool names_arch(const std::string& name, const TargetId& id);
// The same, and also by its `$(arch)`, its `$(arch_name)` or a chip that is folded into it.
bool names_arch(const std::string& name, const Arch& arch);
// The items of the lists that --arch takes.
Strings arch_names(const Strings& lists);

}  // namespace kgen
