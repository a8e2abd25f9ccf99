// How and when Ninja runs kgen again.
#pragma once

#include <string>

#include "generator/cli/session.h"
#include "generator/ninja/manifest.h"
#include "rules/base/look_log.h"

namespace kgen {

// The commands in it choose the same options and tools under any environment.
ManifestOptions manifest_options(const Session& session, const Options& options);

// The check that starts every build. Returns whether the manifest is up to date.
bool check_project(const Options& options);
// `options` with the project where it is, should the build folder have moved away from it.
Options with_project_found(Options options);
// Lets the check pass for as long as `looks` and the `written` files, which are absolute, hold.
void remember_generation(const Session& session, LookLog looks, const Strings& written);

}  // namespace kgen
