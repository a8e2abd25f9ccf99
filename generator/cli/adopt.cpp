// kgen adopt
#include "generator/cli/adopt.h"

#include <fmt/format.h>

#include <filesystem>

#include "generator/adopt/adopted_manifest.h"
#include "generator/adopt/adoption_record.h"
#include "generator/adopt/find_compiles.h"
#include "generator/adopt/ninja_call.h"
#include "generator/adopt/project_text.h"
#include "generator/build_dir/adopted_paths.h"
#include "generator/cli/adopt_compiles.h"
#include "generator/cli/generate.h"
#include "generator/cli/regeneration.h"
#include "generator/cli/saved_options.h"
#include "rules/base/failure.h"
#include "rules/base/process.h"

namespace kgen {
namespace {

bool is_kgens_manifest(const std::string& path) {
  return read_start(path).starts_with(manifest_mark);
}

void refuse_taken_names(const ninja::Manifest& manifest, const std::string& name) {
  const auto refuse = [](const std::string& path) {
    throw Failure(
        fmt::format("kgen needs the name '{}' in this build folder, and it is taken", path),
        "rename that target or folder, or build in another folder");
  };
  const std::string top = adopted_manifest(name);
  if (status_of(top) && !is_kgens_manifest(top)) refuse(top);
  const bool is_own = is_file(state::adoption.in(name)) ||
                      read_start(name + "/kgen.yaml").starts_with(adopted_project_mark);
  if (!is_own && (is_file(name) || !list_folder(name).empty())) refuse(name);
  for (const auto& [output, edge] : manifest.makers) {
    if (output == top || is_inside(output, name)) refuse(std::string(output));
  }
}

Strings check_command(const Options& options) {
  Strings command{own_program_path(), "adopt", ".", "--regenerate", "--file=" + options.manifest};
  for (const std::string& pattern : options.only_sources) command.push_back("--only=" + pattern);
  for (const std::string& pattern : options.skipped_sources) command.push_back("--skip=" + pattern);
  if (!options.launcher.empty()) command.push_back("--launcher=" + options.launcher);
  if (options.partitions > 1) command.push_back(fmt::format("--partitions={}", options.partitions));
  if (options.remote) command.emplace_back("--remote");
  if (options.plain) command.emplace_back("--plain");
  return command;
}

// Returns how many it has left out.
size_t select_compiles(ForeignBuild& build, const Options& options) {
  return std::erase_if(build.compiles, [&](const ForeignCompile& compile) {
    const auto matches = [&](const std::string& pattern) {
      return matches_pattern("*/" + pattern, "/" + compile.source) || pattern == compile.target;
    };
    return std::ranges::any_of(options.skipped_sources, matches) ||
           (!options.only_sources.empty() && std::ranges::none_of(options.only_sources, matches));
  });
}

void print_result(const ForeignBuild& build, size_t left_out, const Options& options) {
  const size_t most_named = options.shows_all ? build.compiles.size() : 10;
  std::map<std::string, Strings> kept;
  size_t adopted = 0;
  for (const ForeignCompile& compile : build.compiles) {
    if (compile.obstacle.empty()) ++adopted;
    if (!compile.obstacle.empty()) kept[compile.obstacle].push_back(compile.object);
  }
  fmt::print("kgen adopted {} of the {} HIP compiles in {}{}.\n", adopted,
             build.compiles.size() + left_out, options.manifest,
             left_out > 0 ? fmt::format("; --only or --skip leaves {} out", left_out) : "");
  for (auto& [reason, objects] : kept) {
    const size_t count = objects.size();
    if (count > most_named) {
      objects.resize(most_named);
      objects.push_back(fmt::format("and {} more, which --all lists", count - most_named));
    }
    fmt::print("{}, because {}:\n  {}\n",
               count == 1 ? "This one keeps its own command" : "These keep their own commands",
               reason, join(objects, "\n  "));
  }
}

// Returns false when only adopting again can tell which compiles kgen can still plan.
bool renew_project(const std::string& folder) {
  if (!is_adopted(folder)) return true;
  try {
    const Options options = saved_options({.build_dir = folder});
    if (check_project(options)) return true;
    const Hash before = stamp_of(folder + "/build.ninja");
    LookLog looks;
    std::optional<Session> session;
    {
      const LookLog::Scope scope(&looks);
      session.emplace(options, [](const Diagnostics& /*reported_by_the_adoption*/) {});
    }
    write_build(*session, options, std::move(looks));
    // Ninja loads its manifests again only when the top one changes.
    if (stamp_of(folder + "/build.ninja") != before) set_modified(adopted_manifest(folder));
    return true;
  } catch (const Reported&) {
    return false;
  } catch (const Failure&) {
    return false;
  }
}

void check_adoption(const Options& options) {
  end_with_parent();
  const std::string folder = real_path(".") + "/" + adoption_name(options.manifest);
  const std::optional<AdoptionRecord> record = AdoptionRecord::load(folder);
  if (!record || !record->holds(folder) || !renew_project(folder)) {
    adopt_build(options, Adoption::always);
  }
}

// CMake's Ninja Multi-Config writes one for each configuration.
Strings manifests_here() {
  Strings manifests;
  for (const FolderEntry& entry : list_folder(".")) {
    const bool is_configuration =
        matches_pattern("build-*.ninja", entry.name) && is_file("CMakeFiles/common.ninja");
    if (entry.name == "build.ninja" || is_configuration) manifests.push_back(entry.name);
  }
  return manifests;
}

}  // namespace

std::string adoption_name(std::string_view manifest) {
  const std::string_view stem = stem_of(manifest);
  if (stem == "build") return "kgen";
  return "kgen-" + std::string(stem.starts_with("build-") ? stem.substr(stem.find('-') + 1) : stem);
}

bool adopt_build(const Options& options, Adoption when) {
  const FileTime started = present_time();
  const ninja::Manifest manifest(real_path("."), options.manifest);
  ForeignBuild build = find_compiles(real_path("."), manifest);
  if (build.compiles.empty() && when == Adoption::where_it_helps) return false;
  const std::string name = adoption_name(options.manifest);
  const std::string folder = join_path(build.folder, name);
  refuse_taken_names(manifest, name);
  const size_t left_out = select_compiles(build, options);

  // Without an origin it fails the next check, which heals a run that ends anywhere below.
  AdoptionRecord record{check_command(options)};
  record.save(folder);
  adopt_compiles(build, name, options);
  const AdoptedManifestOptions manifest_options{name, record.check, find_ninja().value_or("ninja")};
  Strings written{folder + "/kgen.yaml", state::adopted_objects.in(folder)};
  for (const auto& [path, text] : adopted_manifests(build, manifest_options)) {
    write_file(path, text);
    if (path != adopted_manifest(name)) written.push_back(join_path(build.folder, path));
  }

  bool has_raced = false;
  for (const std::string& path : build.files_read) {
    const FileStatus status = status_of(path).value_or(FileStatus());
    record.files[path] = status.stamp;
    has_raced = has_raced || status.changed > started;
  }
  for (const std::string& path : written) record.files[path] = stamp_of(path);
  if (!has_raced) record.origin = AdoptionRecord::present_origin(folder);
  record.save(folder);
  print_result(build, left_out, options);
  return true;
}

void command_adopt(const Options& options) {
  const std::string& folder = options.project;
  const char* hint = "name a folder that CMake (with -G Ninja), Meson or the like has configured";
  if (!is_folder(folder)) throw Failure(fmt::format("there is no folder '{}'", folder), hint);
  std::filesystem::current_path(folder);
  if (options.regenerate) return check_adoption(options);

  const Strings manifests =
      options.manifest.empty() ? manifests_here() : Strings{normal_path(options.manifest)};
  if (manifests.empty()) throw Failure(fmt::format("'{}' has no build.ninja", folder), hint);
  for (const std::string& manifest : manifests) {
    if (is_kgens_manifest(manifest)) {
      throw Failure(fmt::format("kgen itself wrote '{}'", join_path(folder, manifest)),
                    "run ninja there; 'adopt' is for another generator's build");
    }
    Options chosen = options;
    chosen.manifest = manifest;
    adopt_build(chosen, Adoption::always);
    fmt::print("Build with: ninja -C {} -f {}\n", folder,
               adopted_manifest(adoption_name(manifest)));
  }
}

}  // namespace kgen
