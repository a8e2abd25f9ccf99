#include "rules/tools/shortcut_flags.h"

#include "rules/tools/flags.h"

namespace kgen {
namespace {

// The first row that matches a flag decides.
constexpr auto table = std::to_array<AllowedFlags>({
    // A pragma may turn these warnings of the back end on again, and a back end sees no pragma.
    {Shortcut::precompiled_header,
     "-Wno-pass-failed -Wno-inline-asm -Wno-backend-plugin -Wno-attribute-warning "
     "-Wno-frame-larger-than -Wno-source-mgr -Wno-everything"},
    // Bitcode has no place for fusing across statements, nor for the layout of sections.
    {Shortcut::precompiled_header,
     "-ffast-math -fno-fast-math -ffp-contract=fast -funsafe-math-optimizations -ffinite-math-only "
     "-fno-finite-math-only -ffunction-sections -fdata-sections -fPIE -fpie "
     "-fno-omit-frame-pointer "
     "-fomit-frame-pointer -fstack-protector -fstack-protector-strong -fno-stack-protector "
     "-fstack-clash-protection -fcf-protection -march=*x86-64-v2 -mtune=*generic -mf16c -mavx "
     "-mavx2 "
     "-mfma -msse4.2"},
    {Shortcut::split,
     "-D*NAME=1 -U*NAME -I*. -isystem*. -isystem|*. -iquote*. -iquote|*. -idirafter*. "
     "-idirafter|*. "
     "--include-directory=*. -include|*stddef.h -std=*c++20 -nogpuinc -nogpulib -pthread -pipe"},
    {Shortcut::split,
     "-O0 -O1 -O2 -O3 -Os -Oz -g0 -fPIC -fpic -fexceptions -fno-exceptions -frtti -fno-rtti "
     "-fvisibility=*default -fvisibility-inlines-hidden -fstrict-aliasing -fno-strict-aliasing "
     "-ftemplate-depth=*2000 -fconstexpr-depth=*2000 -fconstexpr-steps=*9000000 "
     "-fbracket-depth=*900 -ffp-contract=off -ffp-contract=on -fno-math-errno -funroll-loops "
     "-fno-unroll-loops -fno-slp-vectorize -fno-vectorize"},
    {Shortcut::split,
     "-fgpu-flush-denormals-to-zero -fno-gpu-flush-denormals-to-zero -munsafe-fp-atomics "
     "-fno-offload-uniform-block --gpu-max-threads-per-block=*256 -fgpu-default-stream=*per-thread "
     "-mwavefrontsize64 -mno-wavefrontsize64 -mcumode -mno-cumode"},
    {Shortcut::split,
     "-mllvm|-amdgpu-early-inline-all=*true -mllvm|-amdgpu-function-calls=*false "
     "-mllvm|-unroll-threshold=*0 -mllvm|-inline-threshold=*0 -mllvm|-enable-post-misched=*0 "
     "-mllvm|-amdgpu-kernarg-preload-count=*2"},
    // Each of these warnings is decided where its code is parsed, or the witness probes it.
    {Shortcut::split,
     "-w -pedantic -pedantic-errors -ferror-limit=*5 -ftemplate-backtrace-limit=*0 "
     "-fcolor-diagnostics -fno-color-diagnostics -fdiagnostics-color*=always -Werror -Wno-*unused "
     "-Wfatal-errors -Wall -Wextra -Wpedantic -Wunused -Wunused-variable -Wunused-parameter "
     "-Wunused-function -Wunused-result -Wunused-private-field -Wshadow -Wconversion "
     "-Wsign-conversion -Wsign-compare -Wdouble-promotion -Wfloat-equal -Wcast-qual -Wcast-align "
     "-Wold-style-cast -Wformat*=2 -Wreturn-type -Wuninitialized -Wswitch*-enum -Wvla -Wundef "
     "-Wimplicit-fallthrough -Wunreachable-code*-break -Wmissing-declarations -Wmissing-prototypes "
     "-Wmissing-noreturn -Wmissing-field-initializers -Wextra-semi -Wnon-virtual-dtor "
     "-Woverloaded-virtual -Wsuggest-override -Wdeprecated*-declarations -Wpointer-arith "
     "-Wpass-failed -Wattribute-warning -Winvalid-pch"},
    {Shortcut::placeholder,
     "-g*dwarf-4 -W*everything -m*no-red-zone -O*g -fopenmp -fno-common -fwrapv -fno-plt "
     "-ffile-prefix-map=*a=b -fdebug-prefix-map=*a=b -fmacro-prefix-map=*a=b -R*pass=none "
     "-fcf-protection=*full -fstack-protector-all -fno-builtin -fno-inline -stdlib=*libstdc++"},
});

// As the table spells it.
std::string spelling_of(const Strings& group) {
  std::string flag = join(group, "|");
  if (flag.starts_with("-mllvm=")) flag[flag.find('=')] = '|';
  if (flag.starts_with("-Werror=")) flag.replace(0, flag.find('=') + 1, "-W");
  return flag;
}

bool matches(std::string_view flag, std::string_view patterns) {
  while (!patterns.empty()) {
    const std::string_view pattern = patterns.substr(0, patterns.find(' '));
    const size_t star = pattern.find('*');
    if (star == std::string_view::npos ? flag == pattern
                                       : flag.starts_with(pattern.substr(0, star))) {
      return true;
    }
    patterns.remove_prefix(std::min(patterns.size(), pattern.size() + 1));
  }
  return false;
}

}  // namespace

std::span<const AllowedFlags> allowed_flags() { return table; }

std::string obstacle_to(Shortcut shortcut, const Strings& flags) {
  for (const Strings& group : group_flags(flags)) {
    const std::string flag = spelling_of(group);
    const auto* row = std::ranges::find_if(
        table, [&](const AllowedFlags& allowed) { return matches(flag, allowed.patterns); });
    // `-I-` changes what the other folders mean.
    if (row == table.end() || row->up_to < shortcut || flag == "-I-") return join(group, " ");
  }
  return {};
}

}  // namespace kgen
