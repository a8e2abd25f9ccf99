// Where the arguments of a command come from, for `kgen describe`.
#pragma once

#include <vector>

#include "rules/base/text.h"

namespace kgen {

// A setting in a project file. Recipes only hand it on.
struct Value;

// With neither, the argument is kgen's own.
struct Origin {
  const Value* setting = nullptr;
  bool is_driver = false;
};

inline constexpr Origin from_driver{.is_driver = true};

// Arguments, each with its origin.
class Flags {
 public:
  const Strings& words() const { return words_; }
  Origin origin(size_t index) const { return origins_[index]; }

  void add(std::string word, Origin origin = {}) {
    words_.push_back(std::move(word));
    origins_.push_back(origin);
  }
  void add(const Flags& more) {
    append(words_, more.words_);
    append(origins_, more.origins_);
  }

 private:
  Strings words_;
  std::vector<Origin> origins_;
};

}  // namespace kgen
