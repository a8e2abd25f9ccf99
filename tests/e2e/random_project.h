// A tiny random project that always builds, and random edits of it.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "rules/base/text.h"

namespace kgen::test {

// The text of each file, by path.
using FileTree = std::map<std::string, std::string>;

class RandomProject {
 public:
  // Without the real HIP headers, a HIP compile is ten times as fast.
  RandomProject(unsigned seed, bool has_hip_headers);

  FileTree files() const;
  // Changes at least one file, and says how.
  std::string edit();
  // The same for a seed with any standard library.
  size_t below(size_t limit) { return random_() % limit; }

 private:
  struct Code {
    size_t value = 0;
    // A line above the includes: a guard, a define or a comment.
    std::string top;
    Strings includes;
  };

  struct Target {
    std::string name;
    std::string kind;
    std::string pipeline;
    std::string folder;
    std::string extension;
    // One for each key.
    std::map<std::string, std::string> settings;
    std::map<std::string, Code> sources;
    bool globs = false;
    bool uses_shared_source = false;
    bool uses_generated_header = false;
  };

  struct State {
    Strings archs;
    Strings include_dirs;
    std::map<std::string, Code> headers;
    std::vector<Target> targets;
    size_t generated_value = 0;
    bool embeds = false;
  };

  template <typename Items>
  auto& pick(Items& items) {
    return *std::next(items.begin(), static_cast<std::ptrdiff_t>(below(items.size())));
  }
  std::string one_of(const Strings& items) { return pick(items); }
  std::string new_name(const std::string& start) { return start + std::to_string(++names_); }

  Strings random_includes(size_t first);
  Code random_header(const std::string& name);
  Code random_source();
  Target random_target();
  std::string edit_header();
  std::string edit_source(Target& target);
  std::string edit_target(Target& target);
  std::string edit_project();
  std::string description() const;

  std::mt19937 random_;
  bool has_hip_headers_;
  int names_ = 0;
  State now_;
  std::vector<State> past_;
};

}  // namespace kgen::test
