// kind: llvm_toolchain
#include "generator/plan/kinds/llvm_toolchain.h"

#include <fmt/format.h>

#include "generator/plan/kinds/kinds.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/llvm_build/cache_file.h"
#include "rules/llvm_build/check.h"
#include "rules/llvm_build/commands.h"

namespace kgen {
namespace {

std::string prefix_of(const Project& project, const Target& toolchain) {
  return normal_path(join_path(project.build_dir, toolchain.outputs.at(0).path));
}

const Target* first_toolchain(const Project& project) {
  const auto found = std::ranges::find_if(project.targets, [](const Target& target) {
    return target.kind == Kind::llvm_toolchain && !target.outputs.empty();
  });
  return found == project.targets.end() ? nullptr : &*found;
}

bool links_bitcode(const Target& target, const Content& content) {
  return target.kind == Kind::bitcode || content.settings->text("pipeline", "direct") != "direct";
}

bool unbundles(const Target& target, const Content& content) {
  return target.kind == Kind::code_object &&
         (std::ranges::any_of(
              content.sources,
              [](const Source& source) { return source.language == Language::bundle; }) ||
          std::ranges::any_of(content.deps, [](const Dependency& dependency) {
            return dependency.target->kind == Kind::bundle;
          }));
}

// From the description, since planning the steps would need the very tools that are to be built.
LlvmNeeds needs_of(const Project& project) {
  LlvmNeeds needs;
  const auto need = [&](Tool tool, bool is_needed) {
    if (is_needed) append_new(needs.tools, std::string(tool_names.at(static_cast<size_t>(tool))));
  };
  for (const Target& target : project.targets) {
    if (!is_among(target.kind, kinds::compiled)) continue;
    const bool is_host = is_among(target.kind, kinds::host);
    needs.host_code = needs.host_code || is_host;
    need(Tool::clang, true);
    need(Tool::lld, is_among(target.kind, kinds::linked));
    need(Tool::ar, target.kind == Kind::static_library);
    for (const Slice& slice : target.slices) {
      const Content& content = *slice.content;
      const Values& settings = *content.settings;
      need(Tool::llvm_link, links_bitcode(target, content));
      need(Tool::opt,
           settings.text("pipeline") == "merged" || settings.find("llvm_opt_flags") != nullptr ||
               (target.kind == Kind::bitcode &&
                std::ranges::count(content.sources, Language::ir, &Source::language) > 0));
      need(Tool::bundler, is_among(target.kind, kinds::bundled) || unbundles(target, content));
      need(Tool::objcopy, is_host || settings.is_on("minimize"));
    }
  }
  std::ranges::sort(needs.tools);
  return needs;
}

LlvmBuild described_build(const Values& settings) {
  if (settings.texts("source").size() > 1) {
    refuse(settings.find("source")->where, "'source' takes one folder",
           "name the llvm-project folder alone");
  }
  LlvmBuild build{.source = settings.text("source"),
                  .backends = settings.texts("backends"),
                  .projects = settings.texts("projects"),
                  .runtimes = settings.texts("runtimes"),
                  .device_runtimes = settings.texts("device_runtimes"),
                  .tools = settings.texts("tools"),
                  .all_tools = settings.is_on("all_tools"),
                  .shared = settings.is_on("shared"),
                  .vendor = settings.text("vendor"),
                  .rpath = settings.texts("rpath"),
                  .tests = settings.is_on("tests"),
                  .sanitizer = settings.text("sanitizer"),
                  .dwarf = parse_integer(settings.text("dwarf"))};
  for (const Value& value : settings.each("external_projects")) {
    const std::string file = real_path(value.where.file->name);
    build.external_projects.emplace_back(value.name,
                                         absolute_path(join_path(parent_of(file), value.text)));
  }
  for (const Value& value : settings.each("cmake_defines")) {
    build.cmake_defines.emplace_back(value.name, value.text);
  }
  return build;
}

Location place_of(const LlvmProblem& problem, const Target& target) {
  std::vector<Location> places;
  for (const Value& value : target.settings().items) {
    if (value.key->name == problem.key) places.push_back(value.where);
  }
  const size_t index = problem.index.value_or(places.size() - 1);
  return index < places.size() ? places[index] : target.where;
}

std::string find_cmake(Planner& planner) {
  const std::optional<std::string> cmake = planner.find_in_path("cmake");
  if (!cmake) {
    planner.require(Problem{"cannot find 'cmake', which LLVM's build needs", "install it"});
    return {};
  }
  return *cmake;
}

LlvmBuildSpec spec_of(const LlvmBuild& build, const std::vector<Strings>& commands) {
  LlvmBuildSpec spec{.source = build.source, .has_tests = build.tests};
  for (const auto& [name, folder] : build.external_projects)
    spec.external_projects.push_back(folder);
  for (const Strings& command : commands) spec.calls.push_back({command});
  return spec;
}

}  // namespace

bool awaits_own_toolchain(const Planner& planner) {
  const Target* own = first_toolchain(planner.project);
  return own != nullptr && is_among(planner.target().kind, kinds::compiled | kinds::embed) &&
         !is_inside(planner.toolchain.llvm_root, prefix_of(planner.project, *own));
}

std::string own_toolchain_hint(const Planner& planner) {
  const Target& own = *first_toolchain(planner.project);
  return fmt::format("run 'ninja {}', then kgen with another -B and --rocm-path {}", own.name,
                     prefix_of(planner.project, own));
}

void plan_llvm_toolchain(Planner& planner) {
  const Target& target = planner.target();
  if (target.settings().find("source") == nullptr) {
    refuse(target.where, fmt::format("'{}' has no 'source'", target.name),
           "name an llvm-project folder");
  }
  const LlvmBuild build =
      with_defaults(described_build(target.settings()), needs_of(planner.project));
  const LlvmSource source = read_llvm_source(build.source);
  for (const LlvmProblem& problem : check(build, source)) {
    refuse(place_of(problem, target), problem.message, problem.hint);
  }

  const Layout& layout = planner.layout;
  const std::string tree = layout.in_state(state::llvm_builds, target.name);
  const std::string cache_file = tree + ".cmake";
  const LlvmBuildPlaces places{find_cmake(planner), layout.absolute(cache_file),
                               layout.absolute(tree), prefix_of(planner.project, target)};
  planner.graph.files[cache_file] = llvm_cache_file(build, source);

  // Each stamp lies in the folder that it vouches for, and goes with it.
  Step configure =
      planner.step(spec_of(build, llvm_configure_commands(build, places)), {.title = "CONFIGURE"},
                   {cache_file}, nullptr, tree + "/kgen-configured");
  configure.also_reads = planner.paths(target.settings(), "inputs");
  for (const Dependency& dependency : target.common->deps) {
    for (const Artifact& artifact : planner.artifacts_of(*dependency.target)) {
      append_new(configure.also_reads, artifact.path);
    }
  }
  LlvmBuildSpec spec = spec_of(build, llvm_install_commands(build, source, places));
  spec.installation = places.llvm_root();
  const Output& output = target.outputs.at(0);
  Step install =
      planner.step(std::move(spec), {.title = "LLVM"}, {planner.add(std::move(configure))}, nullptr,
                   planner.path(output) + "/kgen-installed");
  if (install.pool.empty()) install.pool = "console";
  const std::string stamp = planner.add(std::move(install));
  planner.add_artifact(output);
  planner.graph.artifacts.back().path = stamp;
}

}  // namespace kgen
