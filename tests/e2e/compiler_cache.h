// The real ccache and sccache, and what a build through them must equal.
#pragma once

#include "tests/e2e/build_contents.h"
#include "tests/e2e/servers.h"

namespace kgen::test {

// An empty cache of its own.
class CompilerCache {
 public:
  explicit CompilerCache(bool is_ccache, const std::string& sccache = farm_tool("sccache"))
      : program_(is_ccache ? "ccache" : sccache) {
    if (!is_ccache) {
      server_.start({"env", "SCCACHE_START_SERVER=1", "SCCACHE_NO_DAEMON=1", program_});
    }
  }

  Strings option() const { return {"--launcher", program_}; }
  void forget_counts() const { server_.must({program_, "--zero-stats"}); }
  long long hits() const {
    return program_ == "ccache" ? count("direct_cache_hit\t") + count("preprocessed_cache_hit\t")
                                : count("Cache hits  ");
  }
  long long misses() const {
    return count(program_ == "ccache" ? "cache_miss\t" : "Cache misses  ");
  }

 private:
  long long count(std::string_view name) const {
    const std::string text =
        server_.must({program_, program_ == "ccache" ? "--print-stats" : "-s"});
    return parse_integer(split(starting_with(split(text, "\n"), name).at(0), " \t").back())
        .value_or(-1);
  }

  std::string program_;
  SocketServer server_;
  ScopedVariable ccache_folder_{"CCACHE_DIR", server_.path("cache")};
  ScopedVariable sccache_folder_{"SCCACHE_DIR", server_.path("cache")};
  ScopedVariable sccache_settings_{"SCCACHE_CONF", server_.path("none")};
  ScopedVariable socket_{"SCCACHE_SERVER_UDS", server_.socket()};
};

inline bool pick_ccache() {
  bool is_ccache = false;
  SUBCASE("ccache") { is_ccache = true; }
  SUBCASE("sccache") { is_ccache = false; }
  return is_ccache;
}

inline void check_equals_uncached(const Workspace& space, Strings arguments = {}) {
  append(arguments, {"-B", "reference"});
  space.generate(arguments);
  space.build({"-C", "reference"});
  CHECK(differences(contents_of(space), contents_of(space, "reference")) == Strings{});
}

// The edit must change the outputs, to those of a build without a cache.
inline void check_follows(const Workspace& space, const Strings& arguments = {}) {
  const auto before = space.output_hashes();
  space.build();
  CHECK(space.output_hashes() != before);
  check_equals_uncached(space, arguments);
}

}  // namespace kgen::test
