#include "generator/plan/compile.h"

#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/partitions.h"
#include "generator/plan/plain_calls.h"
#include "generator/plan/source_error.h"
#include "rules/base/paths.h"
#include "rules/tools/cc1.h"
#include "rules/tools/flags.h"
#include "rules/tools/header_folders.h"

namespace kgen {
namespace {

constexpr int generic_code_object_version = 6;

int default_version(const Toolchain& toolchain, const Arch& arch) {
  if (arch.id.is_generic()) return generic_code_object_version;
  const DeviceLibraries& libraries = toolchain.device_libraries;
  if (libraries.problem || libraries.code_object_versions.empty()) {
    return toolchain.default_code_object_version;
  }
  return std::min(toolchain.default_code_object_version,
                  std::ranges::max(libraries.code_object_versions));
}

void require_device_libraries(const Planner& planner, const CompileRequest& request, int version) {
  const DeviceLibraries& libraries = planner.toolchain.device_libraries;
  const Source& source = request.source;
  planner.require(libraries.problem, source.where);
  const std::string fix =
      "choose newer libraries with --device-lib-path, or set 'device_libs: false'";
  const Arch& arch = *request.arch;
  if (!arch.id.is_spirv() && !planner.toolchain.find_chip(arch.id.chip)->has_device_library) {
    refuse(arch.where.file != nullptr ? arch.where : source.where,
           fmt::format("the device libraries in '{}' have none for {}", libraries.folder,
                       arch.id.chip),
           fix);
  }
  if (has(libraries.code_object_versions, version)) return;
  const Value* chosen = source.settings->find("code_object_version");
  refuse(chosen != nullptr ? chosen->where : source.where,
         fmt::format("the device libraries in '{}' lack code object version {}", libraries.folder,
                     version),
         fix);
}

bool links_device_libraries(const CompileRequest& request) {
  const Language language = request.source.language;
  return !request.for_host && language < Language::assembly &&
         request.source.settings->is_on("device_libs", language <= Language::opencl);
}

bool names_libraries(const CompileRequest& request) {
  return links_device_libraries(request) && request.source.language > Language::opencl;
}

Flags compile_flags(Planner& planner, const CompileRequest& request, const Values* inherited) {
  const Source& source = request.source;
  const Values none;
  const Values& passed = inherited != nullptr ? *inherited : none;
  Flags flags;
  // The source's own defines come last and win; its own folders come first and win.
  for (const Values* settings : {&passed, source.settings.get()}) {
    for (const Value& define : settings->each("defines")) flags.add("-D" + define.text, {&define});
  }
  const auto search = [&](const std::string& folder, Location where, Origin origin) {
    const std::string path = planner.path(folder, where);
    std::string flag = (path.starts_with('=') || path == "-" ? "-I./" : "-I") + path;
    if (!has(flags.words(), flag)) flags.add(std::move(flag), origin);
  };
  // For `.include`, which unlike `#include` does not look beside the source.
  if (source.language == Language::assembly) {
    search(std::string(parent_of(source.path)), source.where, {});
  }
  for (const Values* settings : {source.settings.get(), &passed}) {
    for (const Value& folder : settings->each("include_dirs"))
      search(folder.text, folder.where, {&folder});
  }
  if (source.language == Language::hip && !request.for_host) {
    for (std::string& flag : host_triple_flags(planner, *source.settings))
      flags.add(std::move(flag), from_driver);
  }
  flags.add(user_flags(planner, *source.settings, request.for_host));
  return flags;
}

const PlainCall& call_of(Planner& planner, const CompileRequest& request, const Values& settings) {
  const Source& source = request.source;
  if (request.for_host) return host_call(planner, settings);
  const bool is_hip = source.language == Language::hip;
  return device_call(planner, settings, *request.arch,
                     {.language = source.language,
                      .code_object_version = request.code_object_version,
                      .with_host = is_hip && is_among(planner.target().kind, kinds::host) &&
                                   !request.arch->id.is_spirv(),
                      .rdc = is_hip && request.rdc});
}

// Whether the compile's command depends on the driver's answer, and so on the architecture.
bool asks_driver(Planner& planner, const CompileRequest& request) {
  const Values& settings = *request.source.settings;
  const bool is_hip_bitcode = request.source.language == Language::hip &&
                              (request.emit == Emit::bitcode || request.emit == Emit::lto_object);
  return is_hip_bitcode || names_libraries(request) ||
         !has_only_known_flags(planner, settings, request.for_host);
}

void add_answers(Planner& planner, const CompileRequest& request, CompileOptions& options) {
  const PlainCall& call = call_of(planner, request, *request.source.settings);
  if (call.writes_side_files)
    options.side_folder = side_folder(planner, planner.label_of(request.source));
  options.saves_temps = call.saves_temps;
  if (!has_only_known_flags(planner, *request.source.settings, request.for_host)) {
    const Strings usual = header_folders_of(call_of(planner, request, Values()).preprocessor);
    for (const std::string& folder : header_folders_of(call.preprocessor)) {
      if (!has(usual, folder)) append_new(options.implied_folders, folder);
    }
  }
  if (call.saves_temps && options.language == Language::hip &&
      planner.toolchain.llvm_version[0] < 17) {
    refuse_flag(planner, *request.source.settings, places::setting,
                "clang 16 cannot stop before HIP's link under -save-temps", "use LLVM 17 or newer");
  }
  if (call.emits_bitcode && (request.emit == Emit::bitcode || request.emit == Emit::lto_object)) {
    for (const std::string& word : call.compiler) {
      if (word.starts_with("-flto")) options.front_end_flags.push_back(word);
    }
    // -emit-llvm saves the order of each value's uses, and that moves instructions.
    if (!has(call.compiler, "-emit-llvm-uselists")) {
      options.front_end_flags.emplace_back("-no-emit-llvm-uselists");
    }
  }
  if (call.traces_time) {
    const std::string pass =
        pass_folder(request.arch != nullptr ? request.arch->text : "", request.for_host);
    options.front_end_flags.push_back(fmt::format("-ftime-trace={}/{}/{}.json", options.side_folder,
                                                  pass, stem_of(options.side_folder)));
  }
  if (names_libraries(request)) {
    options.builtin_libraries =
        device_call(planner, *request.source.settings, *request.arch,
                    {.code_object_version = request.code_object_version, .device_libs = true})
            .device_libraries;
  }
}

CompileOptions options_for(Planner& planner, const CompileRequest& request,
                           const Values* inherited) {
  const Source& source = request.source;
  const Values& settings = *source.settings;
  CompileOptions options{
      .language = source.language,
      .preprocess = extension_of(source.path) == ".S",
      .for_host = request.for_host,
      .rdc = request.rdc,
      .optimize = optimisation_level(planner, settings),
      .debug = settings.is_on("debug"),
      .code_object_version = request.code_object_version,
      .versionless = !request.for_host && settings.text("code_object_version") == "none",
      .device_libs = links_device_libraries(request),
      .flags = compile_flags(planner, request, inherited),
      .prefix_maps = planner.prefix_maps(),
      .fat_binary = request.fat_binary,
      .verbatim = planner.verbatim};
  options.origins = {.language = {settings.find("language")},
                     .rdc = {settings.find("rdc")},
                     .optimize = {settings.find("optimize")},
                     .debug = {settings.find("debug")},
                     .code_object_version = {settings.find("code_object_version")},
                     .device_libs = {settings.find("device_libs")}};
  for (const Value& standard : settings.each("std")) {
    if (!standard_fits(standard.text, source.language)) continue;
    options.standard = standard.text;
    options.origins.standard = {&standard};
  }
  options.is_spirv = !request.for_host && request.arch->id.is_spirv();
  if (asks_driver(planner, request)) add_answers(planner, request, options);
  // A define may name a header by its absolute path.
  for (const std::string& folder : {planner.project.source_dir, planner.project.build_dir}) {
    const auto names_folder = [&](const std::string& flag) { return contains(flag, folder); };
    if (!contains(folder, "=") && std::ranges::any_of(options.flags.words(), names_folder)) {
      options.prefix_maps.push_back(folder + "/=");
    }
  }
  return options;
}

// Then the pass's bitcode is part of an output.
bool ships_bitcode(const Planner& planner, const CompileOptions& options) {
  const Target& target = planner.target();
  return !options.for_host &&
         (target.kind == Kind::bitcode || !target.settings().is_on("device_link", true));
}

Rule compile_rule(const Planner& planner, const Compilation& compilation, Emit emit, bool is_cut) {
  const Toolchain& toolchain = planner.toolchain;
  const CompileOptions& options = compilation.options;
  const bool may_precompile = compilation.obstacle.empty();
  const bool is_unlinked_hip =
      options.language == Language::hip && !options.for_host && emit == Emit::object;
  const CompileSpec spec{
      .headers = has_no_headers(options)      ? HeaderList::none
                 : needs_header_scan(options) ? HeaderList::from_scan
                                              : HeaderList::from_compile,
      .implied_folders = options.implied_folders,
      .foreign_ir_version = options.language == Language::ir ? options.code_object_version : 0,
      .is_unlinked_hip = is_unlinked_hip,
      .debugs_with_precompiled = may_precompile && options.debug,
      .keeps_offsets = may_precompile && ships_bitcode(planner, options),
      .ignores_offsets = emit == Emit::front_end && !options.for_host && !is_cut};
  Rule rule = Rule::of(spec, compile(toolchain, options, emit));
  rule.parses = true;
  rule.is_host_pass = options.for_host;
  // Compiler caches know no OpenCL, and before LLVM 17 no spelling of an unlinked HIP object.
  rule.traits.is_launchable = !has_no_headers(options) && options.language != Language::opencl &&
                              (toolchain.llvm_version[0] >= 17 || !is_unlinked_hip);
  return rule;
}

const Compilation& compilation_for(Planner& planner, const CompileRequest& request,
                                   const Inherited& inherited) {
  const int mode = static_cast<int>(request.emit) * 1000 + request.code_object_version * 10 +
                   (request.for_host ? 2 : 0) + (request.rdc ? 1 : 0);
  const Compilation*& known = planner.compilations[{
      &request.source, inherited.settings, asks_driver(planner, request) ? request.arch : nullptr,
      mode, request.fat_binary}];
  if (known != nullptr) return *known;

  const Source& source = request.source;
  Compilation compilation{.source = &source,
                          .path = planner.file(source.path, source.where),
                          .inherited = inherited.settings,
                          .options = options_for(planner, request, inherited.settings),
                          .inputs = planner.paths(*source.settings, "inputs")};
  if (!request.fat_binary.empty()) compilation.inputs.push_back(request.fat_binary);
  compilation.obstacle = compilation.options.debug && ships_bitcode(planner, compilation.options)
                             ? "its bitcode is shipped, and would have other debug information"
                             : planner.shortcut_obstacle;
  planner.shortcuts.examine(compilation, request.emit, inherited.order_only_deps != nullptr);
  const bool is_cut = is_partitioned(planner, compilation, request.arch, request.emit);
  compilation.splits = compilation.splits || is_cut;
  compilation.rule = planner.rule(compile_rule(
      planner, compilation, compilation.splits ? Emit::front_end : request.emit, is_cut));
  return *(known = &planner.graph.compilations.emplace_back(std::move(compilation)));
}

// Equal for a source's host and device passes, and in every checkout; different for two compiles
// that one program could hold.
Hash cuid_for(Planner& planner, const CompileRequest& request) {
  const Target& target = planner.target();
  const bool has_host_pass = is_among(target.kind, kinds::host);
  const Arch* arch = has_host_pass && !target.is_per_arch() ? nullptr : request.arch;
  const Source* seen = target.content_for(arch)->find(request.source);
  const Values& settings = seen != nullptr ? *seen->settings : *target.content_for(arch)->settings;
  Hash hash = hash_of(planner.label_of(request.source), hash_of(planner.project.name));
  // Clang's own covers the object's path, so a program may hold one source of two targets.
  if (planner.verbatim) hash = hash_of(target.name, hash);
  if (has_host_pass && arch != nullptr) hash = hash_of(arch->text, hash);
  for (const Values* values : {inherited_by(planner, target, arch).settings, &settings}) {
    if (values == nullptr) continue;
    for (const Value& value : values->items) {
      if (value.key == "defines" || value.key == "flags" || value.key == "include_dirs" ||
          value.key == "optimize") {
        hash = hash_of(planner.portable(value.text, value.key == "include_dirs"), hash);
      }
    }
  }
  return hash;
}

}  // namespace

int code_object_version(const Planner& planner, const Values& settings, const Arch& arch) {
  const Toolchain& toolchain = planner.toolchain;
  planner.require(toolchain.program(Tool::clang).problem);
  const Value* chosen = settings.find("code_object_version");
  if (chosen != nullptr && chosen->text == "none") return 0;
  const int version =
      chosen != nullptr ? std::stoi(chosen->text) : default_version(toolchain, arch);
  const Location where = chosen != nullptr ? chosen->where : planner.target().where;
  if (arch.id.is_generic() && version < generic_code_object_version) {
    throw Unplannable{
        {.where = where,
         .message = fmt::format("'code_object_version: {}' cannot build {}: a generic "
                                "target in 'archs' needs version 6",
                                version, arch.text),
         .hint = "set 'code_object_version: 6', or build for the chips themselves",
         .related = arch.where,
         .related_message = arch.where.file != nullptr ? "it is chosen here" : ""}};
  }
  if (!has(toolchain.code_object_versions, version)) {
    refuse(where,
           fmt::format("clang {} cannot write code object version {}", toolchain.llvm_version[0],
                       version),
           "choose a newer compiler with --llvm-path");
  }
  return version;
}

std::string plan_single_call(Planner& planner, const std::vector<CompileRequest>& passes,
                             std::string output) {
  const auto options_of = [&](const CompileRequest& pass) {
    return options_for(planner, pass, inherited_by(planner, planner.target(), pass.arch).settings);
  };
  const CompileOptions first = options_of(passes.front());
  Strings ids;
  for (const CompileRequest& pass : passes) {
    const Values& settings = *pass.source.settings;
    const CompileOptions own = options_of(pass);
    const bool is_alike =
        std::tie(own.flags.words(), own.standard, own.optimize, own.debug) ==
            std::tie(first.flags.words(), first.standard, first.optimize, first.debug) &&
        (pass.for_host || (own.code_object_version == first.code_object_version &&
                           own.device_libs == first.device_libs));
    // The name of a side file is in the object, and a single call would choose another.
    if (!is_alike || !own.side_folder.empty() || own.is_spirv || settings.is_on("minimize") ||
        settings.find("device_link_flags") != nullptr) {
      return {};
    }
    // The driver's own link finds no device code in the host's bitcode.
    if (pass.for_host && pass.rdc && call_of(planner, pass, settings).emits_bitcode) return {};
    if (!pass.for_host) ids.push_back(pass.arch->text);
  }
  const CompileRequest& last = passes.back();
  Step step = planner.step(single_call(planner.toolchain, first, ids, last.for_host),
                           {planner.file(last.source.path, last.source.where)}, last.arch,
                           std::move(output));
  step.label = planner.label_of(last.source);
  step.cuid = cuid_for(planner, last);
  return planner.add(std::move(step));
}

std::string plan_compile(Planner& planner, const CompileRequest& request) {
  const Source& source = request.source;
  const bool is_hip = source.language == Language::hip;
  if (is_hip) planner.require(planner.toolchain.hip.problem, source.where);
  if (!is_hip && !request.for_host && request.arch->id.is_spirv()) {
    refuse(source, fmt::format("only HIP can be compiled for {}", spirv_chip),
           fmt::format("add 'skip_archs: {}' to the source or its target", spirv_chip));
  }
  if (links_device_libraries(request)) {
    require_device_libraries(planner, request, request.code_object_version);
  }
  const Inherited& inherited = inherited_by(planner, planner.target(), request.arch);
  const Compilation& compilation = compilation_for(planner, request, inherited);

  const Value* pool = source.settings->find("pool");
  Step step{.rule = compilation.rule,
            .inputs = {compilation.path},
            .also_reads = compilation.inputs,
            .order_only_deps = inherited.order_only_deps,
            .arch = request.arch,
            .label = planner.label_of(source),
            .cuid = is_hip ? cuid_for(planner, request) : 0,
            .pool = pool != nullptr ? std::string_view(pool->text) : std::string_view(),
            .compilation = &compilation};
  // Partitions read their module themselves, and a host object with its fat binary may be shipped.
  const bool compresses = compilation.obstacle.empty() && request.emit == Emit::object &&
                          !is_partitioned(planner, compilation, request.arch, request.emit);
  const bool compresses_object =
      compresses && (!request.for_host || request.fat_binary.ends_with(placeholder_name));
  step.is_compressed = compilation.splits ? compresses : compresses_object;
  if (!compilation.splits) return planner.add(std::move(step));
  const PlainCall& call = request.for_host
                              ? host_call(planner, *source.settings, request.rdc)
                              : device_call(planner, *source.settings, *request.arch,
                                            {.code_object_version = request.code_object_version});
  Rule rule = Rule::of(BackEndSpec(), back_end(call, has(compilation.options.flags.words(), "-w")));
  rule.is_host_pass = request.for_host;
  Step second{.rule = planner.rule(std::move(rule)),
              .arch = request.arch,
              .label = step.label,
              .pool = step.pool,
              .is_compressed = compresses_object};
  const Hash cuid = step.cuid;
  second.inputs.push_back(planner.add(std::move(step)));
  return plan_back_end(planner, std::move(second), compilation, call, cuid);
}

}  // namespace kgen
