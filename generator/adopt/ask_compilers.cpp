#include "generator/adopt/ask_compilers.h"

#include <unordered_set>

#include "generator/adopt/command_shape.h"
#include "generator/adopt/compile_settings.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

bool is_device_pass(const Strings& job) { return has(job, "-fcuda-is-device") && has(job, "hip"); }

// The word after the first `flag` that ends in `ending`, or "".
std::string value_in(const Strings& job, std::string_view flag, std::string_view ending = {}) {
  for (size_t index = 1; index < job.size(); ++index) {
    if (job[index - 1] == flag && job[index].ends_with(ending)) return job[index];
  }
  return {};
}

// Where the command names none, or `native`, the driver has chosen.
Strings chips_of(const DriverAnswer& answer) {
  Strings chips;
  for (const Strings& job : answer.jobs) {
    if (is_device_pass(job)) chips.push_back(value_in(job, "-target-cpu"));
  }
  sort_unique(chips);
  return chips;
}

void read_answer(const CompilerAnswer& answer, const CommandShape& shape, ForeignCommand& command) {
  const DriverAnswer& driver = *(command.answer = &answer.driver);
  command.obstacle.clear();
  if (!driver.error.empty() || driver.jobs.empty()) {
    command.obstacle = driver.error.empty() ? "its compiler prints no command for -###"
                                            : "its compiler refuses it: " + driver.error;
    return;
  }
  command.is_hip = std::ranges::any_of(
      driver.jobs, [](const Strings& job) { return has(job, "-cc1") && has(job, "hip"); });
  const Strings words =
      is_hipcc(command.words[0]) ? shape.filled(answer.clang_command) : command.words;
  if (words.empty()) {
    command.obstacle = "hipcc does not print its clang command";
    return;
  }
  command.settings = compile_settings(words, command.obstacle);
  Strings& archs = command.settings.archs;
  if (archs.empty() || has(archs, "native")) archs = chips_of(driver);
}

}  // namespace

void ask_compilers(ForeignBuild& build, CompilerAnswers& answers) {
  std::unordered_set<const ForeignCommand*> used;
  for (const ForeignCompile& compile : build.compiles) used.insert(compile.command);
  std::unordered_map<Hash, const CompilerAnswer*> by_shape;
  for (ForeignCommand& command : build.commands) {
    if (!used.contains(&command)) continue;
    const CommandShape shape(command.words);
    command.shape = hash_of(shape.words);
    const CompilerAnswer*& answer = by_shape[command.shape];
    if (answer == nullptr) {
      answer = &answers.ask(shape.words);
      for (const Strings& job : answer->driver.jobs) build.files_read.insert(job.at(0));
      for (const std::string& file : argument_files(shape.words)) build.files_read.insert(file);
    }
    read_answer(*answer, shape, command);
  }
  std::erase_if(build.compiles, [](const ForeignCompile& compile) {
    return compile.command != nullptr && !compile.command->is_hip;
  });
  for (ForeignCompile& compile : build.compiles) {
    if (compile.obstacle.empty()) compile.obstacle = compile.command->obstacle;
  }
}

ForeignToolchain toolchain_of(const ForeignCommand& command, const std::string& folder) {
  const auto pass = std::ranges::find_if(command.answer->jobs, is_device_pass);
  const Strings& job = pass != command.answer->jobs.end() ? *pass : command.answer->jobs.at(0);
  const auto absolute = [&](std::string_view path) {
    return absolute_path(join_path(folder, path));
  };
  ForeignToolchain toolchain{absolute(parent_of(parent_of(job.at(0))))};
  if (const std::string ocml = value_in(job, "-mlink-builtin-bitcode", "/ocml.bc"); !ocml.empty()) {
    toolchain.device_lib_path = absolute(parent_of(ocml));
  }
  // The driver adds HIP's folder to the search in one of these ways, after the user's own.
  for (size_t index = 1; index < job.size() && toolchain.rocm_path.empty(); ++index) {
    if (is_listed(job[index - 1], "-idirafter -internal-isystem") &&
        is_file(absolute(job[index]) + "/hip/hip_runtime.h")) {
      toolchain.rocm_path = parent_of(absolute(job[index]));
    }
  }
  // Under -nogpuinc it adds none.
  for (const std::string& word : command.words) {
    if (toolchain.rocm_path.empty() && word.starts_with("--rocm-path=")) {
      toolchain.rocm_path = absolute(word.substr(word.find('=') + 1));
    }
  }
  return toolchain;
}

}  // namespace kgen
