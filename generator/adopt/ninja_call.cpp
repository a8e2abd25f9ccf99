#include "generator/adopt/ninja_call.h"

#include <fmt/format.h>
#include <unistd.h>

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

// Make passes `-jN` on in this variable, and nothing when it runs one job at a time.
std::string make_job_limit() {
  for (const std::string& flag : split(environment_variable("MAKEFLAGS"), " ")) {
    if (flag == "--") break;
    if (flag.starts_with("-j")) return flag.substr(2);
  }
  return "1";
}

}  // namespace

NinjaCall::NinjaCall(const Strings& arguments) {
  // What follows `--`, or a tool's name, is not Ninja's own.
  bool reads_options = true;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& word = other_arguments.emplace_back(arguments[index]);
    reads_options = reads_options && word != "--" && tool.empty();
    if (!reads_options || !word.starts_with('-')) continue;
    only_prints = only_prints || is_listed(word, "--version --help -h");
    // Switches may come before an option in one word, as in `-vj4`.
    const size_t at = word.find_first_not_of("vn", 1);
    if (at == std::string::npos || !contains("Cfjkldtw", word.substr(at, 1))) continue;
    const char option = word[at];
    const bool is_joined = at + 1 < word.size();
    if (!is_joined && index + 1 == arguments.size()) break;
    const std::string value = is_joined ? word.substr(at + 1) : arguments[++index];
    if (option == 'C') folder = value;
    if (option == 'j') jobs = value;
    if (option == 't') tool = value;
    if (option == 'f') {
      manifest = normal_path(value);
      other_arguments.back().resize(at);
      if (at == 1) other_arguments.pop_back();
    } else if (!is_joined) {
      other_arguments.push_back(value);
    }
  }
}

std::optional<std::string> find_ninja() {
  Strings names;
  if (const std::string chosen = environment_variable("KGEN_NINJA"); !chosen.empty()) {
    names.push_back(chosen);
  }
  for (const std::string& folder : split(environment_variable("PATH"), ":")) {
    append(names, {folder + "/ninja", folder + "/ninja-build"});
  }
  for (const std::string& name : names) {
    std::optional<std::string> path = find_program(name);
    if (path && !is_listed(file_name_of(real_path(*path)), "kgen kgen-ninja") &&
        real_path(*path) != own_program_path()) {
      return path;
    }
  }
  return std::nullopt;
}

// Ninja tells its commands nothing, so only its own command line can say.
std::string outer_job_limit() {
  for (long long process = getppid(); process > 1;) {
    const auto read = [&](std::string_view file) {
      return try_read_file(fmt::format("/proc/{}/{}", process, file)).value_or("");
    };
    const Strings command = split(read("cmdline"), std::string_view("\0", 1));
    const std::string_view program = command.empty() ? "" : file_name_of(command[0]);
    if (is_listed(program, "make gmake")) return make_job_limit();
    if (is_listed(program, "ninja ninja-build")) {
      return NinjaCall({command.begin() + 1, command.end()}).jobs;
    }
    // After the program's name come the state and the parent.
    const std::string status = read("stat");
    const Strings fields = split(status.substr(status.rfind(')') + 1), " ");
    process = fields.size() > 1 ? parse_integer(fields[1]).value_or(0) : 0;
  }
  return {};
}

}  // namespace kgen
