#include "generator/actions/cache_store.h"

#include <fmt/format.h>

#include <future>

#include "generator/actions/courier.h"
#include "generator/actions/launcher.h"

namespace kgen {

bool CacheStore::call(Hash key, const std::string& parcel, const std::string& output,
                      const Strings& settings) const {
  Strings words = step_.options("through");
  // Both caches hash the seed, and take a `.i` file as it is.
  append(words, {courier_, "-frandom-seed=" + to_hex(key), "-c", "./" + step_.option("blank"), "-o",
                 "./" + output});
  Strings environment = launcher_environment();
  append(environment, {"CCACHE_COMPILERCHECK=none", "CCACHE_COMPILERTYPE=other",
                       "CCACHE_COMPILER=", "CCACHE_PREFIX=", "CCACHE_DIRECT", "CCACHE_NODIRECT=1",
                       fmt::format("{}={}", parcel_variable, parcel)});
  append(environment, settings);
  return run_process(words, {.environment = environment}).ok();
}

Strings CacheStore::fetch(const std::vector<Hash>& keys) {
  std::vector<std::future<std::string>> answers;
  for (const Hash key : keys) {
    const std::string file = step_.scratch(fmt::format(".{}-{}.o", to_hex(key), answers.size()));
    answers.push_back(std::async(std::launch::async, [this, key, file] {
      const bool is_hit = call(key, "-", file, {"CCACHE_NOREADONLY", "CCACHE_READONLY=1"});
      return is_hit ? file : "";
    }));
  }
  Strings files;
  for (std::future<std::string>& answer : answers) files.push_back(answer.get());
  return files;
}

void CacheStore::put(Hash key, std::string_view content) {
  const std::string parcel = step_.scratch(".parcel");
  write_file(parcel, content);
  call(key, parcel, step_.scratch(".o"),
       {"CCACHE_NORECACHE", "CCACHE_RECACHE=1", "SCCACHE_RECACHE=1"});
}

}  // namespace kgen
