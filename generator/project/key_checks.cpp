#include "generator/project/key_checks.h"

#include <fmt/format.h>

#include "generator/project/library_checks.h"
#include "generator/project/scalars.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

void check_fits_kind(Key key, Location where, Kind kind, Diagnostics& diagnostics) {
  if (is_among(kind, key->kinds)) return;
  Strings fitting;
  for (unsigned other = 0; other < kind_count; ++other) {
    if (is_among(Kind(other), key->kinds)) fitting.emplace_back(kind_name(Kind(other)));
  }
  diagnostics.error(
      where, fmt::format("'{}' has no effect on a target of kind {}", key->name, kind_name(kind)),
      "remove it; it is for " + join(fitting, ", "));
}

bool is_specific(const Value& value) {
  return (value.place & (places::target | places::source)) != 0;
}

bool has_origin(const Values& values, const Value& value) {
  return std::ranges::find(values.items, value.where, &Value::where) != values.items.end();
}

void check_flags(const Values& settings, Diagnostics& diagnostics) {
  for (const Key key : {Key("flags"), Key("device_flags"), Key("host_flags")}) {
    const Value* awaiting = nullptr;
    for (const Value& flag : settings.each(key)) {
      if (awaiting != nullptr) {
        awaiting = nullptr;
        continue;
      }
      if (takes_separate_value(flag.text)) awaiting = &flag;
      const std::string_view instead = replacement_for_flag(flag.text, key == "host_flags");
      if (instead.empty()) continue;
      diagnostics.error(flag.where, fmt::format("'{}' cannot stand in '{}'", flag.text, key->name),
                        std::string(instead));
    }
    if (awaiting == nullptr) continue;
    diagnostics.error(awaiting->where, fmt::format("'{}' lacks its value", awaiting->text),
                      "add it as the next item");
  }
}

void check_settings(const Values& settings, const Project& project, Diagnostics& diagnostics) {
  check_flags(settings, diagnostics);
  for (const Value& pool : settings.each("pool")) {
    if (project.pools.contains(pool.text) || pool.text == "console") continue;
    Strings names;
    for (const auto& [name, depth] : project.pools) names.push_back(name);
    diagnostics.error(pool.where, fmt::format("there is no pool '{}'", pool.text),
                      names.empty() ? "declare it: 'pools: {NAME: DEPTH}'"
                                    : choice_hint(pool.text, names, "the pools are"));
  }
  for (const Value& standard : settings.each("std")) {
    if (is_standard(standard.text)) continue;
    diagnostics.error(standard.where, fmt::format("unknown language standard '{}'", standard.text),
                      "write it with its language, as in c++20, c23 or CL2.0");
  }
}

void check_host_assembly(const Values& settings, const Target& target, Diagnostics& diagnostics) {
  for (const Value& language : settings.each("language")) {
    if (language.text != "host_asm" || !is_specific(language) || is_among(target.kind, kinds::host))
      continue;
    diagnostics.error(language.where,
                      fmt::format("a target of kind {} has no host code", kind_name(target.kind)),
                      "write 'asm' for the GPU, or move the source to a library or a program");
  }
}

void check_source(const Source& source, const Target& target, const Content& content,
                  Diagnostics& diagnostics) {
  if (source.language == Language::data && is_among(target.kind, kinds::compiled)) {
    diagnostics.error(source.where,
                      fmt::format("cannot tell the language of '{}'", file_name_of(source.path)),
                      "set 'language'; headers need no entry, as the compiler reports them");
  }
  if (source.settings == content.settings) return;
  check_host_assembly(*source.settings, target, diagnostics);
  const bool links_alone =
      target.settings().is_on("per_source") || target.common->sources.size() == 1;
  for (const Value& value : source.settings->items) {
    const bool is_for_link = value.key == "llvm_opt_flags" || value.key == "device_link_flags" ||
                             value.key == "host_link_flags" || value.key == "limits";
    if (value.key == "deps" && !has_origin(*content.settings, value)) {
      diagnostics.error(value.where, "'deps' belong to the target, and cannot differ by source",
                        "name them all, as with a '*' pattern");
    }
    if (!is_for_link || links_alone || has_origin(*content.settings, value)) continue;
    diagnostics.error(value.where,
                      fmt::format("'{}' applies to the linked sources as a whole", value.key->name),
                      "move it to the target, or set 'per_source: true'");
  }
}

void check_standards(const Target& target, const Content& content, Diagnostics& diagnostics) {
  const auto check = [&](const Value& standard, bool fits) {
    if (fits || !is_standard(standard.text)) return;
    diagnostics.error(standard.where,
                      fmt::format("'{}' is not for the language of these sources", standard.text),
                      "write c++NN for HIP and C++, cNN for C, and CLN.N for OpenCL");
  };
  for (const Value& standard : content.settings->each("std")) {
    if (!is_specific(standard) || &content != target.common.get() || content.sources.empty()) {
      continue;
    }
    check(standard, std::ranges::any_of(content.sources, [&](const Source& source) {
            return standard_fits(standard.text, source.language);
          }));
  }
  for (const Source& source : content.sources) {
    for (const Value& standard : source.settings->each("std")) {
      if (standard.place == places::source) {
        check(standard, standard_fits(standard.text, source.language));
      }
    }
  }
}

void check_content(const Target& target, const Content& content, const Project& project,
                   Diagnostics& diagnostics) {
  check_settings(*content.settings, project, diagnostics);
  check_standards(target, content, diagnostics);
  check_host_assembly(*content.settings, target, diagnostics);
  check_library_keys(target, content, diagnostics);
  for (const Source& source : content.sources) {
    if (source.settings != content.settings) check_settings(*source.settings, project, diagnostics);
    check_source(source, target, content, diagnostics);
  }
  const Value* opt_flag = content.settings->find("llvm_opt_flags");
  if (opt_flag != nullptr && is_specific(*opt_flag) && target.kind != Kind::bitcode &&
      content.settings->text("pipeline") != "merged") {
    diagnostics.error(opt_flag->where, "only 'pipeline: merged' runs opt",
                      "set that pipeline, or pass [-mllvm, OPTION] in 'device_flags'");
  }
}

// The host pass and a table see only what holds for every architecture.
void check_spanning_keys(const Values& for_arch, const Values& common, Diagnostics& diagnostics) {
  for (const Value& value : for_arch.items) {
    constexpr auto spanning =
        std::to_array<Key>({"host_flags", "host_link_flags", "libs", "lib_dirs", "rpath", "version",
                            "soversion", "symbol", "namespace"});
    if (std::ranges::count(spanning, value.key) == 0 || has_origin(common, value)) continue;
    diagnostics.error(value.where,
                      fmt::format("'{}' depends on the architecture, but the output holds them all",
                                  value.key->name),
                      "add 'per_arch: true', or make it the same for all");
  }
}

bool is_linked_code(const Source& source) {
  return source.language == Language::code_object || source.language == Language::bundle;
}

bool only_takes_linked_code(const Content& content) {
  return std::ranges::all_of(content.sources, is_linked_code) &&
         std::ranges::all_of(content.deps, [](const Dependency& dependency) {
           return is_among(dependency.target->kind, kinds_of(Kind::code_object, Kind::bundle));
         });
}

bool has_anywhere(const Block& block, Key key) {
  return block.values.find(key) != nullptr ||
         std::ranges::any_of(block.children, [&](const Block& child) {
           return child.key == key || has_anywhere(child, key);
         });
}

void check_keys(const Block& block, Kind kind, Diagnostics& diagnostics) {
  for (const Value& value : block.values.items) {
    check_fits_kind(value.key, value.where, kind, diagnostics);
  }
  for (const Block& child : block.children) {
    check_fits_kind(child.key, child.where, kind, diagnostics);
    if (child.key != "public") check_keys(child, kind, diagnostics);
  }
}

}  // namespace

void check_written_target(const Block& target, Kind kind, Diagnostics& diagnostics) {
  check_keys(target, kind, diagnostics);
  const auto require = [&](bool present, std::string_view what) {
    if (present) return;
    diagnostics.error(target.where, fmt::format("target '{}' has no {}", target.name, what),
                      fmt::format("a target of kind {} needs {}", kind_name(kind), what));
  };
  if (is_among(kind, kinds::compiled | kinds::embed)) {
    require(has_anywhere(target, "sources") || has_anywhere(target, "deps"), "'sources' or 'deps'");
  }
  if (is_among(kind, kinds::configure | kinds::files)) {
    require(has_anywhere(target, "sources"), "'sources'");
  }
  if (kind == Kind::files) {
    require(has_anywhere(target, "install") || has_anywhere(target, "public"),
            "'install' or 'public'");
  }
  if (kind == Kind::command) {
    require(has_anywhere(target, "run"), "'run'");
    require(has_anywhere(target, "outputs"), "'outputs'");
  }
}

void check_general_block(const Block& block, Diagnostics& diagnostics) {
  const auto check = [&](Key key, Location where) {
    if ((key->places & places::defaults) != 0 || key == "if" || key == "unless") return;
    diagnostics.error(where, fmt::format("'{}' is not a setting", key->name), "put it in a target");
  };
  for (const Block& when : block.each("when")) {
    for (const Value& value : when.values.items) check(value.key, value.where);
    for (const Block& child : when.children) check(child.key, child.where);
  }
}

void check_resolved_target(const Target& target, const Project& project, Diagnostics& diagnostics) {
  const Block& block = *target.block;
  if (target.settings().is_on("per_source") && has_anywhere(block, "deps") &&
      !has_anywhere(block, "sources")) {
    diagnostics.error(target.settings().find("per_source")->where,
                      "'per_source' makes nothing without 'sources'",
                      "list them, a generated one as $(build_dir)/FILE; or remove this key");
  }
  const Value* skip = block.values.find("skip_sources");
  if (skip != nullptr && target.common->sources.empty() && !has_anywhere(block, "deps") &&
      !has_anywhere(block, "when") && !diagnostics.has_errors()) {
    diagnostics.error(skip->where, fmt::format("this leaves '{}' no source", target.name),
                      "leave fewer out, or remove the target");
  }
  check_content(target, *target.common, project, diagnostics);
  for (const Slice& slice : target.slices) {
    if (slice.content == target.common) continue;
    check_content(target, *slice.content, project, diagnostics);
    if (target.is_per_arch()) continue;
    check_spanning_keys(*slice.content->settings, target.settings(), diagnostics);
  }
}

void check_linked_target(const Target& target, Diagnostics& diagnostics) {
  const bool only_repacks =
      is_among(target.kind, kinds_of(Kind::code_object, Kind::bundle)) && !target.slices.empty() &&
      std::ranges::all_of(
          target.slices, [](const Slice& slice) { return only_takes_linked_code(*slice.content); });
  if (!only_repacks || !only_takes_linked_code(*target.common)) return;
  constexpr auto build_keys =
      std::to_array<Key>({"pipeline", "rdc", "minimize", "std", "optimize", "debug", "defines",
                          "include_dirs", "flags", "device_flags", "llvm_opt_flags",
                          "device_link_flags", "code_object_version", "device_libs"});
  for (const Value& value : target.block->values.items) {
    if (std::ranges::find(build_keys, value.key) == build_keys.end()) continue;
    diagnostics.error(value.where,
                      fmt::format("'{}' has no effect, since '{}' only takes code that is already "
                                  "linked",
                                  value.key->name, target.name),
                      "move it to the target that compiles the code");
  }
}

}  // namespace kgen
