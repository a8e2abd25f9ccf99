// Keeps any file in ccache or sccache, which take it for the object of a compile.
#pragma once

#include <string>

#include "generator/exec/step_run.h"
#include "rules/base/process.h"

namespace kgen {

class CacheStore {
 public:
  explicit CacheStore(StepRun& step) : step_(step) {}

  // Asks for all at once. Returns the paths of scratch files, and "" for what the cache lacks or
  // fails to give.
  Strings fetch(const std::vector<Hash>& keys);
  // Replaces what the key held. A cache that will not take it fails no build.
  void put(Hash key, std::string_view content);

  // What a fetch that failed has printed.
  const std::string& complaint() const { return complaint_; }

 private:
  std::string scratch();
  ProcessResult call(Hash key, const std::string& payload, const std::string& output,
                     const Strings& settings) const;

  StepRun& step_;
  std::string compiler_ = own_program_path();
  std::string complaint_;
  int scratch_count_ = 0;
};

}  // namespace kgen
