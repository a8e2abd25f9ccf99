// Servers that live as long as a test, each on a Unix socket of its own.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <functional>
#include <thread>

#include "tests/support/workspace.h"

namespace kgen::test {

// One of the programs that tests/fetch-farm-tools unpacks.
inline std::string farm_tool(const std::string& name) {
  const std::string root = environment_variable("KGEN_TEST_TOOLS");
  return (root.empty() ? "/opt/kgen-tools" : root) + "/bin/" + name;
}

inline void wait_until(const std::function<bool()>& holds) {
  for (int tries = 0; tries < 3000 && !holds(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  REQUIRE(holds());
}

// Starts Ninja in `out`, and kills it once a step has removed the file `hold`.
inline void kill_ninja_at_hold(const Folder& folder) {
  folder.must(
      {"sh", "-c",
       "ninja -C out >/dev/null 2>&1 & timeout 120 sh -c 'while [ -e hold ]; do sleep 0.02; "
       "done'; kill -9 $!; ! [ -e hold ]"});
}

// Sets a variable for every program that the test starts.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value)
      : name_(name), before_(environment_variable(name)) {
    set(value);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { set(before_); }

 private:
  void set(const std::string& value) const {
    value.empty() ? unsetenv(name_) : setenv(name_, value.c_str(), 1);
  }

  const char* name_;
  std::string before_;
};

class SocketServer : public Folder {
 public:
  SocketServer() = default;
  SocketServer(const SocketServer&) = delete;
  SocketServer& operator=(const SocketServer&) = delete;
  ~SocketServer() { stop(); }

  std::string socket() const { return path("socket"); }
  pid_t id() const { return id_; }

  void start(Strings command) {
    if (exists("socket")) remove("socket");
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, path("log").c_str(), O_WRONLY | O_CREAT, 0666);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    const int error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    REQUIRE_MESSAGE(error == 0, "cannot run ", command[0], "; './setup test' fetches it");
    wait_until([&] { return exists("socket"); });
  }

  void stop() {
    if (id_ == 0) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
    id_ = 0;
  }

 private:
  pid_t id_ = 0;
};

}  // namespace kgen::test
