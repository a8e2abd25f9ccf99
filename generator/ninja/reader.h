// Reads another generator's Ninja manifest, and knows where in its files each statement stands.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rules/base/text.h"

namespace kgen::ninja {

// A statement's bytes, with its indented lines and the last line break.
struct Extent {
  size_t file = 0;
  size_t begin = 0;
  size_t end = 0;
};

// By name, each as it is written: a rule's variables are evaluated for each edge.
using RuleBindings = std::map<std::string_view, std::string_view>;

struct Scope {
  const Scope* parent = nullptr;
  std::unordered_map<std::string_view, std::string> variables;
  std::unordered_map<std::string_view, RuleBindings> rules;
};

// Its paths are canonical, as Ninja knows them.
struct Edge {
  Extent extent;
  // Where one more input of the last kind could be written.
  size_t end_of_inputs = 0;
  Strings outputs;
  Strings implicit_outputs;
  Strings inputs;
  Strings implicit;
  Strings order_only;
  Strings validations;
  // Null for `phony`.
  const RuleBindings* rule = nullptr;
  const Scope* scope = nullptr;
  std::vector<std::pair<std::string_view, std::string>> bindings;

  // Of a variable such as `command` or `pool`, as Ninja evaluates it.
  std::string value(std::string_view name) const;
};

struct Pool {
  Extent extent;
  long long depth = 0;
};

// An `include` or a `subninja`.
struct Inclusion {
  Extent extent;
  size_t included = 0;
  bool has_own_scope = false;
};

struct ManifestFile {
  // From Ninja's folder.
  std::string path;
  std::string text;
};

struct Manifest {
  // `path` is from `folder`, where Ninja runs. Throws a Failure with the place of a mistake.
  Manifest(const std::string& folder, const std::string& path);
  Manifest(const Manifest&) = delete;
  Manifest& operator=(const Manifest&) = delete;
  ~Manifest() = default;

  // Null for a file that no edge makes.
  const Edge* maker_of(std::string_view path) const;

  // The first is the one that Ninja is given.
  std::deque<ManifestFile> files;
  std::deque<Scope> scopes;
  std::deque<Edge> edges;
  std::map<std::string_view, Pool> pools;
  std::vector<Inclusion> inclusions;
  bool has_default = false;
  std::unordered_map<std::string_view, const Edge*> makers;
};

}  // namespace kgen::ninja
