#include "generator/cache/cache_store.h"

#include <fmt/format.h>
#include <unistd.h>

#include <future>

#include "generator/cache/fake_compiler.h"
#include "generator/cache/launcher_runner.h"

namespace kgen {

// Without the lock, a call that outlives its step must not share a file with the next.
std::string CacheStore::scratch() {
  return step_.scratch(fmt::format(".{}-{}.o", getpid(), ++scratch_count_));
}

ProcessResult CacheStore::call(Hash key, const std::string& payload, const std::string& output,
                               const Strings& settings) const {
  Strings words = step_.context.execution.through;
  // Both caches hash the seed.
  append(words, {compiler_, "-frandom-seed=" + to_hex(key), "-c",
                 "./" + step_.context.execution.blank_source, "-o", "./" + output});
  Strings environment = launcher_environment();
  append(environment, {"CCACHE_COMPILERCHECK=none", "CCACHE_COMPILERTYPE=other",
                       "CCACHE_COMPILER=", "CCACHE_PREFIX=", "CCACHE_DIRECT", "CCACHE_NODIRECT=1",
                       "SCCACHE_DIRECT=false", fmt::format("{}={}", payload_variable, payload)});
  append(environment, settings);
  // The call may start a server, which would keep the lock of a killed step for minutes.
  return run_process(words, {.environment = environment, .withheld = step_.lock().number()});
}

Strings CacheStore::fetch(const std::vector<Hash>& keys) {
  Strings files;
  std::vector<std::future<ProcessResult>> answers;
  for (const Hash key : keys) {
    files.push_back(scratch());
    answers.push_back(std::async(std::launch::async, [this, key, file = files.back()] {
      return call(key, "-", file, {"CCACHE_NOREADONLY", "CCACHE_READONLY=1"});
    }));
  }
  for (size_t index = 0; index < files.size(); ++index) {
    const ProcessResult answer = answers[index].get();
    if (answer.ok()) continue;
    files[index].clear();
    // On a miss, the fake compiler fails without a word.
    if (!answer.output.empty()) complaint_ = trim(answer.output);
  }
  return files;
}

void CacheStore::put(Hash key, std::string_view content) {
  const std::string payload = scratch();
  write_file(payload, content);
  call(key, payload, scratch(), {"CCACHE_NORECACHE", "CCACHE_RECACHE=1", "SCCACHE_RECACHE=1"});
}

}  // namespace kgen
