#include "generator/plan/host_link.h"

#include <fmt/format.h>

#include <utility>

#include "generator/graph/library_specs.h"
#include "generator/plan/inherit.h"
#include "generator/plan/plain_calls.h"
#include "generator/plan/unit.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"
#include "rules/tools/host_link.h"
#include "rules/tools/run_path.h"

namespace kgen {
namespace {

// Both are absolute.
std::string from_origin(std::string_view folder, std::string_view file) {
  const std::string way = relative_path(folder, parent_of(file));
  return way == "." ? "$ORIGIN" : "$ORIGIN/" + way;
}

std::string runtime_folder(const Toolchain& toolchain) {
  const std::string folder(parent_of(toolchain.hip.runtime));
  return is_loader_folder(folder) ? "" : folder;
}

void choose_run_path(const Planner& planner, const Output& output, const HostParts& parts,
                     HostLinkOptions& options) {
  const Layout& layout = planner.layout;
  Strings& in_build = options.build_run_path;
  Strings& installed = options.run_path;
  Strings fixed;
  for (const Library& library : parts.libraries) {
    if (library.folder.starts_with('/')) {
      append_new(fixed, library.folder);
    } else if (!library.folder.empty()) {
      append_new(in_build, from_origin(layout.absolute(library.folder),
                                       layout.absolute(planner.path(output))));
    }
    if (library.installed_folder && !output.install_path.empty()) {
      append_new(installed, from_origin(normal_path("/" + *library.installed_folder),
                                        "/" + output.install_path));
    }
  }
  if (const std::string sdk = runtime_folder(planner.toolchain); !sdk.empty()) {
    append_new(fixed, sdk);
  }
  for (const Strings* folders : {&in_build, &installed, &fixed}) {
    for (const std::string& folder : *folders) {
      if (!contains(folder, ":")) continue;
      refuse(output.where, fmt::format("the loader would split '{}' at its colon", folder),
             "rename the library's folder");
    }
  }

  const Values& settings = *planner.target().content_for(output.arch)->settings;
  if (settings.find("rpath") == nullptr) {
    append(installed, fixed);
  } else {
    append(in_build, fixed);
    installed = settings.texts("rpath");
    std::erase(installed, "");
  }
  if (std::ranges::mismatch(in_build, installed).in1 == in_build.end()) in_build.clear();
}

// As when one clang call compiles and links: a sanitizer or a profile brings its runtime.
Strings compile_flags_for_link(Planner& planner, const Values& settings) {
  Strings flags =
      flags_beyond_parsing(host_link_flags_among(user_flags(planner, settings, true).words()));
  if (!flags.empty()) {
    flags.insert(flags.begin(), {"-Qunused-arguments", "-O" + settings.text("optimize", "3")});
  }
  return flags;
}

Flags library_arguments(Planner& planner, const HostParts& parts) {
  Flags arguments;
  for (const Value& folder : parts.library_folders) {
    arguments.add("-L" + planner.path(folder.text, folder.where));
  }
  bool as_needed = false;
  const auto set_as_needed = [&](bool wanted) {
    if (std::exchange(as_needed, wanted) == wanted) return;
    arguments.add(wanted ? "-Wl,--push-state,--as-needed" : "-Wl,--pop-state");
  };
  for (const Library& library : parts.libraries) {
    set_as_needed(library.is_indirect);
    for (const std::string& word : library.words) arguments.add(word, library.origin);
  }
  set_as_needed(false);
  return arguments;
}

HostLinkSpec spec_for(const Planner& planner, const Output& output, const HostParts& parts) {
  HostLinkSpec spec{.sdk_folder = runtime_folder(planner.toolchain),
                    .unseen_files = parts.unseen_files};
  // A program that opens one of the SDK's libraries by itself may ask for the folder.
  const Strings written = planner.target().content_for(output.arch)->settings->texts("rpath");
  const std::string flags = join(parts.link_flags.words(), " ");
  if (has(written, spec.sdk_folder) ||
      (contains(flags, "-rpath") && contains(flags, spec.sdk_folder))) {
    spec.sdk_folder.clear();
  }
  if (!spec.unseen_files.empty()) spec.packager = packager_path(planner.toolchain);
  return spec;
}

// Building a program also builds the files that it loads when it runs.
void add_made_files(Planner& planner, const Output& output, const HostParts& parts, Step& step) {
  Strings files = step.order_only_deps != nullptr ? *step.order_only_deps : Strings();
  for (const Artifact& artifact : collect_artifacts(planner, output.arch)) {
    if (is_among(artifact.target->kind,
                 kinds_of(Kind::code_object, Kind::bundle, Kind::executable))) {
      files.push_back(artifact.path);
    }
  }
  for (const Library& library : parts.libraries) {
    if (library.made_files.empty()) continue;
    append_new(step.also_reads, library.made_files[0]);
    files.insert(files.end(), library.made_files.begin() + 1, library.made_files.end());
  }
  if (files.empty()) return;
  step.order_only_deps = &planner.graph.order_only_lists.emplace_back(std::move(files));
}

}  // namespace

Strings plan_host_link(Planner& planner, const Output& output, const HostContents& contents,
                       const std::string& soname) {
  const HostParts& parts = contents.parts;
  if (parts.has_device_code) planner.require(planner.toolchain.hip.runtime_problem);
  const Unit all = unit_of(planner, output.arch, output.source);
  HostLinkOptions options{
      .compile_flags = compile_flags_for_link(planner, all.settings(planner.target())),
      .flags = parts.link_flags,
      .libraries = library_arguments(planner, parts),
      .soname = soname};
  choose_run_path(planner, output, parts, options);
  Step step = output_step(
      planner, output,
      Rule::of(spec_for(planner, output, parts), link_host_code(planner.toolchain, options)),
      contents);
  add_made_files(planner, output, parts, step);
  planner.add(std::move(step));
  return options.build_run_path;
}

}  // namespace kgen
