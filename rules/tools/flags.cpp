#include "rules/tools/flags.h"

#include <array>

namespace kgen {
namespace {

struct Replacement {
  std::string_view flags;
  std::string_view instead;
};

constexpr std::array<Replacement, 9> replacements{{
    {"--offload-arch* --cuda-gpu-arch* --amdgpu-target* --no-offload-arch*",
     "choose architectures with 'archs'"},
    {"-mxnack -mno-xnack -msram-ecc -mno-sram-ecc",
     "put the feature in the target ID, as in gfx90a:xnack+"},
    {"-mcode-object-version*", "set 'code_object_version'"},
    {"-fgpu-rdc -fno-gpu-rdc", "set 'rdc' in the target"},
    {"-x -xhip -xc -xc++ -xcl", "set 'language'"},
    {"-o --output*", "set 'output'"},
    {"-c -S -E -emit-llvm -fsyntax-only --cuda-device-only --cuda-host-only --offload-device-only "
     "--offload-host-only --genco --gpu-bundle-output --offload-compress",
     "remove it: the target's 'kind', 'pipeline' and 'compress' choose the steps"},
    {"-M -MM -MD -MMD -MF* -MT* -MQ* -cuid=* -fuse-cuid=*",
     "remove it: kgen sets this for each step"},
    {"-Wl,* -Xlinker -Xoffload-linker -L* -l* -shared",
     "move it to 'device_link_flags' or 'host_link_flags'"},
}};

}  // namespace

bool is_listed(std::string_view flag, std::string_view list) {
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(' '));
    if (item.ends_with('*') ? flag.starts_with(item.substr(0, item.size() - 1)) : flag == item) {
      return true;
    }
    list.remove_prefix(std::min(list.size(), item.size() + 1));
  }
  return false;
}

bool takes_separate_value(std::string_view flag) {
  return is_listed(flag,
                   "-mllvm -Xclang -Xarch_* -Xpreprocessor -Xassembler -D -U -I -isystem -iquote "
                   "-idirafter -include -imacros -include-pch -isysroot --sysroot -resource-dir "
                   "-target --config --param -B -x -o -Xlinker -Xoffload-linker");
}

std::vector<Strings> group_flags(const Strings& flags) {
  std::vector<Strings> groups;
  for (size_t index = 0; index < flags.size(); ++index) {
    const std::string& flag = flags[index];
    if (index + 1 == flags.size() || !takes_separate_value(flag)) {
      groups.push_back({flag});
    } else if (flag == "-D" || flag == "-I") {
      groups.push_back({flag + flags[++index]});
    } else {
      groups.push_back({flag, flags[++index]});
    }
  }
  return groups;
}

std::string_view replacement_for_flag(std::string_view flag, bool for_host) {
  if (!flag.starts_with('-') && !flag.starts_with('@')) {
    return "a flag starts with '-'; quote one that holds a comma, and list files under 'sources'";
  }
  if (!for_host && is_listed(flag, "-mcpu=* -march=gfx* -target --target=*")) {
    return "choose architectures with 'archs'; a flag for the host belongs in 'host_flags'";
  }
  for (const Replacement& replacement : replacements) {
    if (is_listed(flag, replacement.flags)) return replacement.instead;
  }
  return {};
}

std::optional<size_t> start_of_path(std::string_view previous, std::string_view flag) {
  if (is_listed(previous,
                "-I -isystem -iquote -idirafter -include -imacros -L -T --script --version-script "
                "--dynamic-list")) {
    return 0;
  }
  if (takes_separate_value(previous) && previous != "-Xlinker") return std::nullopt;
  const size_t start = flag.starts_with("-Wl,") ? 4 : 0;
  for (const std::string_view opening :
       {"-I", "-L", "-T,", "--script=", "--script,", "--version-script=", "--version-script,",
        "--dynamic-list=", "--dynamic-list,"}) {
    if (flag.substr(start).starts_with(opening)) return start + opening.size();
  }
  return std::nullopt;
}

Strings host_link_flags_among(const Strings& flags) {
  Strings kept;
  for (const Strings& group : group_flags(flags)) {
    // The driver unwraps these only where it also compiles for a device.
    if (!group[0].starts_with("-Xarch_")) append(kept, group);
    if (group[0] == "-Xarch_host") kept.push_back(group.back());
  }
  return kept;
}

}  // namespace kgen
