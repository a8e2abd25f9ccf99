#include "tests/support/killed_build.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "rules/base/descriptor.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen::test {
namespace {

Strings command_of(pid_t process) {
  return split(try_read_file(fmt::format("/proc/{}/cmdline", process)).value_or(""),
               std::string_view("\0", 1));
}

bool is_at_a_turning_point(pid_t process) {
  static const std::vector<std::uint64_t> calls{
#ifdef SYS_rename
      SYS_rename,   SYS_unlink,
#endif
      SYS_renameat, SYS_renameat2, SYS_unlinkat, SYS_exit_group};
  __ptrace_syscall_info call{};
  ptrace(PTRACE_GET_SYSCALL_INFO, process, sizeof call, &call);
  return call.op == PTRACE_SYSCALL_INFO_ENTRY && has(calls, call.entry.nr);
}

// Under PTRACE_TRACEME each new process would get a SIGSTOP, and one that outlived the tracer with
// that pending would stay stopped.
pid_t start_traced_ninja(const std::string& folder) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) _exit(1);
  const Descriptor wait_for_tracer(ends[0]);
  const Descriptor go(ends[1]);
  const pid_t ninja = fork();
  if (ninja == 0) {
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    close(go.number());
    if (!wait_for_tracer.read_all().value_or("").empty()) {
      execlp("ninja", "ninja", "-j1", "-C", folder.c_str(), nullptr);
    }
    _exit(127);
  }
  constexpr long options =
      PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
  if (ptrace(PTRACE_SEIZE, ninja, nullptr, options) != 0 || !go.write_all("go")) _exit(1);
  return ninja;
}

// Returns when Ninja has ended.
std::string trace(const std::string& folder, Victim victim, size_t place) {
  const pid_t ninja = start_traced_ninja(folder);
  std::string killed_at;
  int status = 0;
  for (pid_t process = 0; (process = waitpid(-1, &status, __WALL)) > 0;) {
    if (!WIFSTOPPED(status)) {
      if (process == ninja) break;
      continue;
    }
    const int stop = WSTOPSIG(status);
    const bool is_call = stop == (SIGTRAP | 0x80);
    if (is_call && killed_at.empty() && is_at_a_turning_point(process)) {
      const std::optional<Victim> role = role_of(process);
      if (role && (victim == Victim::ninja || role == victim) && --place == 0) {
        killed_at = join(command_of(process), " ");
        kill(victim == Victim::ninja ? ninja : process, SIGKILL);
      }
    }
    const bool is_from_tracing = is_call || stop == SIGTRAP;
    ptrace(PTRACE_SYSCALL, process, nullptr, static_cast<long>(is_from_tracing ? 0 : stop));
  }
  return killed_at;
}

}  // namespace

std::optional<Victim> role_of(int process) {
  const Strings words = command_of(process);
  if (words.size() < 2 || words[0] == "/bin/sh" || words[0] == "ninja") return std::nullopt;
  if (file_name_of(words[0]) != "kgen") return Victim::tool;
  return words[1] == "action" ? Victim::action : Victim::generator;
}

std::string kill_during_build(const std::string& folder, Victim victim, size_t place) {
  std::array<int, 2> ends{};
  REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
  // The tracer is a process of its own: its end sets free the steps that outlive Ninja.
  const pid_t tracer = fork();
  if (tracer == 0) _exit(Descriptor(ends[1]).write_all(trace(folder, victim, place)) ? 0 : 1);
  close(ends[1]);
  const std::string killed_at = Descriptor(ends[0]).read_all().value_or("");
  int status = 1;
  waitpid(tracer, &status, 0);
  REQUIRE_MESSAGE(status == 0, "this test must be allowed to trace its own children");
  return killed_at;
}

}  // namespace kgen::test
