// Finds the value behind each argument of a command. Steps do not carry their origins, since that
// would cost every generation time for what only `describe` shows.
#include <set>
#include <span>

#include "generator/graph/graph.h"
#include "generator/report/target_steps.h"

namespace kgen {
namespace {

using TracedRange = std::span<TracedArgument>;

// The last that fits, because a user's arguments follow kgen's.
void claim(TracedRange arguments, const Value& value, const Strings& spellings) {
  for (TracedArgument& argument : arguments | std::views::reverse) {
    if (!argument.key.empty() || !has(spellings, argument.text)) continue;
    argument.key = value.key->name;
    argument.where = value.where;
    return;
  }
}

Strings path_spellings(const std::string& flag, const std::string& path, const Layout& layout) {
  if (!path.starts_with('/')) return {flag + path};
  const std::string relative = layout.relative(path);
  return {flag + path, flag + relative, flag + "./" + relative};
}

void claim_list(TracedRange arguments, const Values& values, Key key, const Layout& layout) {
  std::vector<const Value*> items;
  for (const Value& value : values.each(key)) items.push_back(&value);
  for (size_t index = items.size(); index-- > 0;) {
    const Value& value = *items[index];
    const std::string& text = value.text;
    const std::string before = index > 0 ? items[index - 1]->text : "";
    if (key == "defines") {
      claim(arguments, value, {"-D" + text});
    } else if (key == "include_dirs") {
      claim(arguments, value, path_spellings("-I", text, layout));
    } else if (key == "device_link_flags" && text.starts_with("-Wl,")) {
      for (const std::string& part : split(text.substr(4), ",")) claim(arguments, value, {part});
    } else if (text.starts_with("-I/")) {
      claim(arguments, value, path_spellings("-I", text.substr(2), layout));
    } else {
      Strings spellings = path_spellings("", text, layout);
      // `-D X` becomes one word.
      if (before.size() == 2) append(spellings, path_spellings(before, text, layout));
      claim(arguments, value, spellings);
    }
  }
}

struct ScalarSpelling {
  Key key;
  // Patterns, separated by spaces.
  std::string_view arguments;
};

constexpr auto scalar_spellings = std::to_array<ScalarSpelling>(
    {{"optimize", "-O? -plugin-opt=O? --lto-CGO?"},
     {"debug", "-g"},
     {"code_object_version", "-mcode-object-version=*"},
     {"language", "-x hip cl clcpp c c++ assembler assembler-with-cpp ir"},
     {"device_libs", "-nogpulib -mlink-builtin-bitcode"},
     {"rdc", "-fgpu-rdc"},
     {"minimize", "--gc-sections --version-script=*"},
     {"compress", "-compress --compress"}});

void claim_all(TracedRange arguments, const Value& value, std::string_view patterns) {
  for (const std::string& pattern : split(patterns, " ")) {
    for (TracedArgument& argument : arguments) {
      if (argument.key.empty() && matches_pattern(pattern, argument.text)) {
        argument = {argument.text, value.key->name, value.where};
      }
    }
  }
}

// What dependencies hand on, at any depth.
void add_passed_on(const Content& content, const Arch* arch, std::set<const Target*>& seen,
                   Values& values) {
  for (const Dependency& dependency : content.deps) {
    if (!dependency.named || !seen.insert(dependency.target).second) continue;
    const Content* inner = dependency.target->content_for(arch);
    if (inner == nullptr) continue;
    append(values.items, inner->exported.items);
    for (const Value& flag : inner->settings->each("host_link_flags")) values.items.push_back(flag);
    add_passed_on(*inner, arch, seen, values);
  }
}

// Where the flags of a compile stand in its command.
TracedRange flags_among(TracedRange arguments, const Step& step) {
  if (step.compilation == nullptr) return arguments;
  const auto found =
      std::ranges::search(arguments, step.compilation->options.flags, {}, &TracedArgument::text);
  return {found.begin(), found.end()};
}

void claim_settings(TracedRange arguments, const TargetStep& entry, const Values& values,
                    const Layout& layout) {
  const Step& step = *entry.step;
  const bool for_host =
      step.arch == nullptr || (step.compilation != nullptr && step.compilation->options.for_host);
  std::vector<Key> keys{for_host ? Key("host_flags") : Key("device_flags"), "flags", "include_dirs",
                        "defines"};
  if (step.compilation == nullptr && step.rule->recipe.action != "precompile") {
    keys.insert(keys.begin(), {"run", "host_link_flags", "device_link_flags", "llvm_opt_flags"});
  }
  for (const Key key : keys) claim_list(flags_among(arguments, step), values, key, layout);
}

}  // namespace

std::vector<TracedArgument> trace_command(const TargetStep& entry, const Target& target,
                                          const Layout& layout) {
  const Step& step = *entry.step;
  std::vector<TracedArgument> arguments;
  for (std::string& text : command_of(step.rule->recipe, step)) {
    arguments.push_back({std::move(text)});
  }
  const Content* own = target.content_for(step.arch);
  const Content& content = own != nullptr ? *own : *target.common;
  const Values& settings = entry.source != nullptr ? *entry.source->settings : *content.settings;

  claim_settings(arguments, entry, settings, layout);
  Values passed;
  std::set<const Target*> seen;
  add_passed_on(content, step.arch, seen, passed);
  claim_settings(arguments, entry, passed, layout);
  if (entry.compilation != nullptr && entry.compilation->inherited != nullptr) {
    claim_settings(arguments, entry, *entry.compilation->inherited, layout);
  }

  for (const auto& [key, patterns] : scalar_spellings) {
    const Value* value = settings.find(key);
    if (value != nullptr && (key != "language" || step.compilation != nullptr)) {
      claim_all(arguments, *value, patterns);
    }
  }
  for (const Value& standard : settings.each("std") | std::views::reverse) {
    if (entry.source != nullptr && standard_fits(standard.text, entry.source->language)) {
      claim_all(arguments, standard, "-std=* -cl-std=*");
    }
  }
  if (step.compilation != nullptr) {
    claim(arguments, {"sources", "", entry.source->where}, {step.compilation->path});
  }
  for (const Argument& argument : step.rule->recipe.command) {
    if (argument.slot != Slot::target_id && argument.slot != Slot::chip) continue;
    const Arch& arch = *step.arch;
    claim(arguments, {"archs", "", arch.where},
          {argument.text + arch.text, argument.text + arch.id.chip});
  }
  return arguments;
}

}  // namespace kgen
