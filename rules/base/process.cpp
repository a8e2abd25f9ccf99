#include "rules/base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "rules/base/descriptor.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

std::string_view variable_name(std::string_view entry) { return entry.substr(0, entry.find('=')); }

Strings changed_environment(const Strings& changes) {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const std::string& change : changes) {
    std::erase_if(entries, [&](const std::string& entry) {
      return variable_name(entry) == variable_name(change);
    });
    if (contains(change, "=")) entries.push_back(change);
  }
  return entries;
}

std::vector<char*> pointers_to(const Strings& items) {
  std::vector<char*> pointers;
  pointers.reserve(items.size() + 1);
  for (const std::string& item : items) pointers.push_back(const_cast<char*>(item.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Strings& argv, const ProcessOptions& options, const Descriptor& output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (output) {
    posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output.number(), STDERR_FILENO);
  }
  if (options.withheld) posix_spawn_file_actions_addclose(&actions, *options.withheld);
  if (!options.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  }
  const Strings environment = changed_environment(options.environment);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv.at(0).c_str(), &actions, nullptr,
                                 pointers_to(argv).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Failure(fmt::format("cannot run '{}': {}", argv[0], std::strerror(error)));
  return child;
}

// Returns whether `text` came before the end.
bool reads_until(const Descriptor& reader, std::string_view text, std::string& output) {
  std::array<char, 1 << 16> buffer{};
  while (output.empty() || !contains(output, text)) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(reader.number(), buffer.data(), buffer.size()));
    if (size <= 0) return false;
    output.append(buffer.data(), static_cast<size_t>(size));
  }
  return true;
}

}  // namespace

ProcessResult run_process(const Strings& argv, const ProcessOptions& options) {
  std::array<int, 2> ends{-1, -1};
  if (options.capture && pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Failure(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  }
  const Descriptor reader(ends[0]);
  const pid_t child = spawn(argv, options, Descriptor(ends[1]));
  ProcessResult result;
  if (options.stop_at && reads_until(reader, *options.stop_at, result.output)) kill(child, SIGTERM);
  if (reader) result.output += reader.read_all().value_or("");
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
    throw Failure(fmt::format("lost track of '{}': {}", argv[0], std::strerror(errno)));
  }
  result.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return result;
}

std::optional<std::string> find_program(const std::string& name) {
  const Strings folders =
      contains(name, "/") ? Strings{"."} : split(environment_variable("PATH"), ":");
  for (const std::string& folder : folders) {
    const std::string path = join_path(folder, name);
    if (is_file(path) && access(path.c_str(), X_OK) == 0) {
      const std::string_view parent = parent_of(path);
      return join_path(real_path(parent.empty() ? "." : std::string(parent)), file_name_of(path));
    }
  }
  return std::nullopt;
}

void end_with_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // It may have ended already.
  pollfd output{.fd = STDOUT_FILENO};
  if (poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0) _exit(1);
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string own_program_path() { return real_path("/proc/self/exe"); }

}  // namespace kgen
