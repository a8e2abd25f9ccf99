#include "generator/plan/plain_calls.h"

#include <fmt/format.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"
#include "rules/tools/shortcut_flags.h"

namespace kgen {
namespace {

constexpr int first_compressing_llvm = 18;

bool is_flag(const Value& value) {
  return value.key == "flags" || value.key == "device_flags" || value.key == "host_flags";
}

// The code would no longer be what its target ID says.
void refuse_target_features(const Values& settings) {
  for (const Value& flag : settings.items) {
    if (flag.key != "flags" && flag.key != "device_flags") continue;
    const std::string_view text = flag.text;
    if (text.empty() || (text.substr(1) != "xnack" && text.substr(1) != "sramecc")) continue;
    refuse(flag.where, fmt::format("'{}' cannot be set by a flag", text),
           fmt::format("put the feature in the target ID, as in gfx90a:{}{}", text.substr(1),
                       text[0]));
  }
}

const PlainCall& ask(Planner& planner, const Values& settings, const CallShape& shape) {
  planner.require(planner.toolchain.program(Tool::clang).problem);
  const auto [entry, is_new] = planner.plain_calls.try_emplace(shape.hash());
  PlainCall& call = entry->second;
  if (is_new) {
    call = ask_plain_call(*planner.options.driver, planner.toolchain, shape);
    append(planner.graph.watched, argument_files(shape.flags));
  }
  if (call.error.empty()) return call;
  refuse_flag(planner, settings, places::setting,
              fmt::format("clang refuses these flags for {}: {}",
                          shape.target_id.empty() ? "the host" : shape.target_id, call.error),
              "remove the flag, or keep it to the passes that take it, with 'host_flags', "
              "'device_flags' or a 'when' block");
}

}  // namespace

std::string optimisation_level(const Planner& planner, const Values& settings) {
  return settings.text("optimize", planner.verbatim ? "" : "3");
}

Flags user_flags(Planner& planner, const Values& settings, bool for_host) {
  if (!for_host) refuse_target_features(settings);
  Flags written = settings.flags("flags");
  written.add(settings.flags(for_host ? Key("host_flags") : Key("device_flags")));
  Flags flags;
  size_t index = 0;
  for (Strings& group : group_flags(written.words())) {
    // `-D X` has become one word.
    if (group[0] != written.words()[index]) ++index;
    // Headers are found by the same path in every checkout.
    const bool is_joined = group[0].starts_with("-I");
    const std::string path = group.back().substr(is_joined ? 2 : 0);
    const bool is_own =
        is_inside(path, planner.project.source_dir) || is_inside(path, planner.project.build_dir);
    if (is_own && !planner.verbatim && (is_joined || group[0].starts_with("-i"))) {
      group.back() =
          (is_joined ? "-I" : "") + planner.path(absolute_path(path), planner.target().where);
    }
    for (std::string& word : group) flags.add(std::move(word), written.origin(index++));
  }
  return flags;
}

bool has_only_known_flags(Planner& planner, const Values& settings, bool for_host) {
  const auto [entry, is_new] = planner.known_flags.try_emplace({&settings, for_host});
  if (is_new) {
    entry->second =
        planner.toolchain.configured_flag.empty() &&
        obstacle_to(Shortcut::precompiled_header, user_flags(planner, settings, for_host).words())
            .empty();
  }
  return entry->second;
}

Strings host_triple_flags(Planner& planner, const Values& settings) {
  if (!is_among(planner.target().kind, kinds::host) ||
      obstacle_to(Shortcut::precompiled_header, settings.texts("host_flags")).empty()) {
    return {};
  }
  const std::string triple = host_call(planner, settings).triple();
  return triple == planner.toolchain.host_triple ? Strings() : Strings{"--target=" + triple};
}

const PlainCall& device_call(Planner& planner, const Values& settings, const Arch& arch,
                             CallShape shape) {
  shape.target_id = arch.text;
  shape.flags = flags_to_ask_about(planner, settings, false);
  const bool is_hip = shape.language == Language::hip;
  if (is_hip) append(shape.flags, host_triple_flags(planner, settings));
  if (const Values& target = planner.target().settings(); is_hip && target.is_on("compress")) {
    if (planner.toolchain.llvm_version[0] < first_compressing_llvm) {
      refuse(
          target.find("compress")->where,
          fmt::format("the bundler of LLVM {} cannot compress", planner.toolchain.llvm_version[0]),
          "choose LLVM 18 or newer with --llvm-path");
    }
    shape.flags.emplace_back("--offload-compress");
  }
  return ask(planner, settings, shape);
}

const PlainCall& host_call(Planner& planner, const Values& settings, bool rdc) {
  return ask(planner, settings, {.flags = flags_to_ask_about(planner, settings, true), .rdc = rdc});
}

void refuse_flag(const Planner& planner, const Values& settings, Places places,
                 const std::string& message, std::string hint) {
  const Value* blamed = nullptr;
  for (const Value& value : settings.items) {
    if (!is_flag(value) || (value.place & places) == 0) continue;
    if (value.text.size() > 2 && contains(message, value.text)) refuse(value.where, message, hint);
    if (blamed == nullptr && !flags_beyond_parsing({value.text}).empty()) blamed = &value;
  }
  refuse(blamed != nullptr ? blamed->where : planner.target().where, message, std::move(hint));
}

std::string side_folder(const Planner& planner, const std::string& label) {
  return planner.layout.in_build(normal_path(
      fmt::format("side-files/{}/{}", planner.target().name, replace_all(label, "../", "__/"))));
}

Strings flags_to_ask_about(Planner& planner, const Values& settings, bool for_host) {
  const std::string level = optimisation_level(planner, settings);
  Strings flags = level.empty() ? Strings() : Strings{"-O" + level};
  if (settings.is_on("debug")) flags.emplace_back("-g");
  append(flags, flags_beyond_parsing(user_flags(planner, settings, for_host).words()));
  for (std::string& flag : flags) {
    const size_t start = flag.starts_with('@') ? 1 : flag.find('=') + 1;
    if (start == 0 || (start > 1 && !contains(flag, "/"))) continue;
    const std::string path = planner.layout.absolute(flag.substr(start));
    if (start == 1 || is_file(path)) flag.replace(start, flag.size(), path);
  }
  return flags;
}

}  // namespace kgen
