// Has another build's compilers print what they would run, and keeps the answers.
#pragma once

#include <map>

#include "generator/adopt/foreign_compile.h"

namespace kgen {

struct CompilerAnswer {
  DriverAnswer driver;
  // From hipcc: the clang command that it makes of its arguments.
  Strings clang_command;

  void serialize(auto& members) { members(driver, clang_command); }
};

class CompilerAnswers {
 public:
  // The programs run in `folder`.
  CompilerAnswers(std::string folder, std::string cache_file);

  // `words` hold `source_gap`. kgen's own commands run without the variables that steer clang.
  const CompilerAnswer& ask(const Strings& words, bool is_kgens = false);
  // Whether the cached answers may have come from other files than `toolchain` stands for.
  bool predate(Hash toolchain) const { return has_used_cache_ && toolchain != cached_toolchain_; }
  void forget();
  void save(Hash toolchain) const;

 private:
  CompilerAnswer run(Strings words, bool is_kgens) const;

  std::string folder_;
  std::string cache_file_;
  Hash cached_toolchain_ = 0;
  bool has_used_cache_ = false;
  std::map<Hash, CompilerAnswer> cached_;
  std::map<Hash, CompilerAnswer> used_;
};

// Of the environment variables that change what hipcc or clang makes of a command.
Hash compiler_environment();

}  // namespace kgen
