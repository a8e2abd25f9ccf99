#include "rules/tools/plain_call.h"

#include <fmt/format.h>

#include "rules/amdgpu/target_id.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

bool names_file(const std::string& word) { return contains(word, file_gap); }

// The job's arguments from `first` on, less the flags in `alone`, and those in `paired` with the
// word after them.
Strings without(const Strings& job, size_t first, std::string_view alone, std::string_view paired) {
  Strings kept;
  for (size_t index = first; index < job.size(); ++index) {
    if (is_listed(job[index], paired)) {
      ++index;
    } else if (job[index] == "-mllvm" && index + 1 < job.size()) {
      append(kept, {job[index], job[index + 1]});
      ++index;
    } else if (!is_listed(job[index], alone)) {
      kept.push_back(job[index]);
    }
  }
  return kept;
}

Strings values_after(const Strings& words, std::string_view flag) {
  Strings values;
  for (size_t index = 1; index < words.size(); ++index) {
    if (words[index - 1] == flag) values.push_back(words[index]);
  }
  return values;
}

void read_compiler(const Strings& job, PlainCall& call) {
  if (call.preprocessor.empty()) call.preprocessor = job;
  call.emits_bitcode = has(job, "-emit-llvm-bc");
  for (const std::string& library : values_after(job, "-mlink-builtin-bitcode")) {
    append_new(call.device_libraries, library);
  }
  call.saves_temps =
      std::ranges::any_of(job, [](const auto& word) { return word.starts_with("-save-temps"); });
  // The input comes last.
  call.compiler = without(
      {job.begin(), job.end() - 1}, 0,
      "-emit-obj -emit-llvm-bc -S -v -save-temps=* -object-file-name=* -cuid=* "
      "-fno-color-diagnostics "
      "-fembed-offload-object=* -fcoverage-compilation-dir=* -w",
      "-o -x -main-file-name -dumpdir -resource-dir -internal-* -idirafter -isystem -include -I -D "
      "-mlink-builtin-bitcode -mlink-bitcode-file -fcuda-include-gpubinary");
  call.writes_side_files = call.saves_temps || std::ranges::any_of(call.compiler, names_file);
}

void read_linker(const Strings& job, PlainCall& call) {
  call.linker = without(
      job, 1, "{file}* --no-undefined -shared --whole-archive --no-whole-archive --verbose -L*",
      "-o -flavor -m");
}

void read_bundler(const Strings& job, PlainCall& call) {
  call.bundler = without(job, 1, "-type=* -targets=* -input=* -output=* -verbose --verbose", "");
  for (const std::string& word : job) {
    if (!word.starts_with("-targets=")) continue;
    const Strings entries = split(word, "=,");
    call.host_cpu = split(entries.at(1), "-").at(1);
    call.entry_kind = split(entries.back(), "-").at(0);
  }
}

void read_later_jobs(const DriverAnswer& answer, PlainCall& call) {
  for (const Strings& job : answer.jobs) {
    const std::string_view program = file_name_of(job.at(0));
    if (contains(program, "lld") && !has(job, "-r") && !has(job, "--relocatable"))
      read_linker(job, call);
    if (contains(program, "offload-bundler") && !has(job, "-unbundle")) read_bundler(job, call);
    if (contains(program, "llvm-spirv") || has(job, "-triple=spirv64-amd-amdhsa")) {
      call.translator = without(job, 0, "", "-o");
    }
  }
}

Strings arguments_of(const Toolchain& toolchain, const CallShape& shape) {
  const bool is_hip = shape.language == Language::hip;
  const bool for_host = shape.target_id.empty();
  // Of the other languages, only the flags matter.
  Strings arguments{"-x",
                    is_hip                               ? "hip"
                    : shape.language == Language::opencl ? "cl"
                                                         : "c",
                    "-Qunused-arguments", "-w", "-ffile-compilation-dir=."};
  if (is_hip) append(arguments, {"-nogpuinc", "-fuse-cuid=none"});
  append(arguments, shape.device_libs ? toolchain.device_libraries.flags : Strings{"-nogpulib"});
  if (for_host) {
    append(arguments, {"--cuda-host-only", "-fPIC"});
  } else if (is_hip) {
    arguments.push_back("--offload-arch=" + shape.target_id);
    if (!shape.with_host) arguments.emplace_back("--cuda-device-only");
  } else {
    append(arguments, {fmt::format("--target={}", device_triple), "-mcpu=" + shape.target_id});
  }
  if (shape.code_object_version != 0) {
    arguments.push_back(fmt::format("-mcode-object-version={}", shape.code_object_version));
  }
  append(arguments, shape.flags);
  arguments.emplace_back(question_source);
  return arguments;
}

// The device code of -fgpu-rdc is linked only along with the host's.
Strings with_device_link(Strings arguments) {
  append(arguments, {"-fgpu-rdc", "-r", "-no-hip-rt", "-o", "kgen-question.o"});
  return arguments;
}

}  // namespace

Hash CallShape::hash() const {
  const Hash switches = (with_host ? 1U : 0U) + (rdc ? 2U : 0U) + (device_libs ? 4U : 0U) +
                        8 * static_cast<Hash>(language) +
                        256 * static_cast<Hash>(code_object_version);
  return hash_of(flags, hash_of(target_id, switches));
}

std::string PlainCall::triple() const { return values_after(compiler, "-triple").at(0); }

Strings PlainCall::llvm_options() const {
  Strings options = values_after(compiler, "-mllvm");
  std::erase(options, "-amdgpu-internalize-symbols");
  return options;
}

std::string PlainCall::optimisation_level() const {
  std::string level = "0";
  for (const std::string& word : compiler) {
    if (word.starts_with("-O")) level = word.substr(2);
  }
  return level == "fast" ? "3" : level == "g" ? "1" : level;
}

bool PlainCall::instruments() const {
  return std::ranges::any_of(compiler, [](const std::string& word) {
    return is_listed(word, "-fsanitize=* -fsanitize-coverage* -fprofile-instrument=* -coverage-*");
  });
}

Strings flags_beyond_parsing(const Strings& flags) {
  Strings kept;
  for (const Strings& group : group_flags(flags)) {
    const bool is_warning = group[0].starts_with("-W") && !contains(group[0], ",");
    if (!is_warning &&
        !is_listed(group[0],
                   "-D* -U* -I* -isystem* -iquote* -idirafter* -include -imacros "
                   "--include-directory=* -std=* -cl-std=* -w -pedantic* -nogpuinc")) {
      append(kept, group);
    }
  }
  return kept;
}

PlainCall ask_plain_call(Driver& driver, const Toolchain& toolchain, const CallShape& shape) {
  const Strings arguments = arguments_of(toolchain, shape);
  Strings printed = arguments;
  if (shape.rdc) printed.emplace_back("-fgpu-rdc");
  const bool links = shape.with_host && shape.rdc;
  if (!links) printed.emplace_back("-c");
  const DriverAnswer answer =
      driver.answer(links ? with_device_link(arguments) : printed, Driver::Way::print);

  PlainCall call;
  bool wraps = false;
  for (const Strings& job : answer.jobs) {
    const bool is_pass =
        shape.language != Language::hip || has(job, "-fcuda-is-device") != shape.target_id.empty();
    if (job.size() > 1 && job[1] == "-cc1" && has(job, "-triple") && is_pass)
      read_compiler(job, call);
    wraps = wraps || contains(job.at(0), "linker-wrapper");
  }
  if (call.compiler.empty())
    return {.error = answer.error.empty() ? "it runs no compiler" : answer.error};
  // A response or configuration file can hide what kgen refuses in a list of flags.
  if (has(call.compiler, "-fgpu-rdc") != shape.rdc) {
    return {.error = answer.error.empty() ? "they change -fgpu-rdc, which only 'rdc' may set"
                                          : answer.error};
  }
  call.traces_time = std::ranges::any_of(shape.flags, [](const std::string& flag) {
    return is_listed(flag, "-ftime-trace -ftime-trace=*");
  });
  call.writes_side_files = call.writes_side_files || call.traces_time;
  read_later_jobs(answer, call);
  if (wraps && call.linker.empty()) {
    const DriverAnswer trial = driver.answer(with_device_link(arguments), Driver::Way::run);
    read_later_jobs(trial, call);
    if (call.bundler.empty())
      call.error = trial.error.empty() ? "it links no device code" : trial.error;
  }
  return call;
}

Strings with_side_files(const Strings& arguments, const std::string& stem) {
  Strings filled;
  for (const std::string& word : arguments) {
    if (!names_file(word) || !stem.empty()) {
      filled.push_back(replace_all(word, file_gap, stem));
    } else if (!word.starts_with('-')) {
      filled.pop_back();
    }
  }
  return filled;
}

}  // namespace kgen
