// kgen-ninja: adopts a build if it must, and then becomes Ninja.
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <filesystem>

#include "generator/adopt/adoption_record.h"
#include "generator/adopt/ninja_call.h"
#include "generator/build_dir/adopted_paths.h"
#include "generator/cli/adopt.h"
#include "generator/cli/commands.h"
#include "generator/cli/terminal.h"
#include "generator/ninja/manifest.h"
#include "rules/base/failure.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// The others describe the build to its generator or an editor, which must see its own commands.
constexpr std::string_view tools_for_the_adopted_build =
    "clean cleandead recompact deps missingdeps commands inputs query graph browse";

// CMake builds dozens of these to learn about its compilers.
bool is_trial_compile(const std::string& folder) { return contains(folder, "/CMakeFiles/"); }

// Ninja can run the check of an adoption only if it can load its files.
bool is_loadable(const std::string& folder) {
  return is_file(adopted_manifest(folder)) &&
         (!is_adopted(folder) || is_file(folder + "/build.ninja"));
}

// Runs in Ninja's folder. Returns whether Ninja should be given the adopted manifest.
bool adopt_if_needed(const NinjaCall& call) {
  const std::string& manifest = call.manifest;
  const std::string folder = real_path(".") + "/" + adoption_name(manifest);
  const std::optional<AdoptionRecord> record = AdoptionRecord::load(folder);
  const bool can_run = record && is_loadable(folder);
  // Ninja's tools take a manifest as it is, and never regenerate it.
  if (!call.tool.empty()) return can_run && is_listed(call.tool, tools_for_the_adopted_build);
  if (can_run && record->holds(folder)) return true;
  try {
    return adopt_build(record ? parse_generation(record->check) : Options{.manifest = manifest},
                       record ? Adoption::always : Adoption::where_it_helps);
  } catch (const Failure& failure) {
    print_message(Severity::warning, fmt::format("building without kgen: {}", failure.what()),
                  failure.hint);
    return false;
  }
}

Strings arguments_for_ninja(const Strings& arguments) {
  const NinjaCall call(arguments);
  const std::string manifest = join_path(call.folder, call.manifest);
  if (call.only_prints || !is_file(manifest) || is_trial_compile(real_path(call.folder))) {
    return arguments;
  }
  const auto with = [](Strings options, const Strings& rest) {
    append(options, rest);
    return options;
  };
  if (read_start(manifest).starts_with(manifest_mark)) {
    const std::string jobs = call.jobs.empty() ? outer_job_limit() : "";
    return jobs.empty() ? arguments : with({"-j", jobs}, arguments);
  }
  const std::string adopted = adopted_manifest(adoption_name(call.manifest));
  const std::filesystem::path start = std::filesystem::current_path();
  std::filesystem::current_path(call.folder);
  const bool runs_adopted = adopt_if_needed(call);
  std::filesystem::current_path(start);
  return runs_adopted ? with({"-f", adopted}, call.other_arguments) : arguments;
}

}  // namespace

void run_kgen_ninja(const Strings& arguments) {
  std::optional<std::string> ninja = find_ninja();
  if (!ninja) throw Failure("cannot find Ninja", "install it, or name it in KGEN_NINJA");
  Strings words = arguments_for_ninja(arguments);
  std::vector<char*> argv{ninja->data()};
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  if (std::fflush(stdout) == 0) execv(argv[0], argv.data());
  throw Failure(fmt::format("cannot run '{}': {}", *ninja, std::strerror(errno)));
}

}  // namespace kgen
