// The checked project: every target resolved for every architecture, in dependency order.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "generator/project/archs.h"
#include "generator/project/description.h"
#include "generator/project/spellings.h"
#include "rules/tools/language.h"

namespace kgen {

struct Target;

// The names that every manifest takes.
inline constexpr std::array<std::string_view, 4> fixed_aliases{"all", "install", "kgen-parts",
                                                               "kgen-fixed-parts"};

// What a source's `language` says about its assembly.
enum class AssemblyFor : std::uint8_t { unsaid, device, host };

struct Source {
  // Absolute.
  std::string path;
  Language language = Language::data;
  Location where;
  bool from_glob = false;
  // The target's settings, then the entry's, then the variant's.
  std::shared_ptr<const Values> settings;
  AssemblyFor assembly_for = AssemblyFor::unsaid;
};

struct Dependency {
  const Target* target = nullptr;
  Location where;
  // False when only a path leads to it: then it is waited for, and passes nothing on.
  bool named = true;
};

// What a target holds for one architecture, or apart from any. Paths in it are absolute.
struct Content {
  std::shared_ptr<const Values> settings;
  Values exported;
  std::vector<Source> sources;
  std::vector<Dependency> deps;
  // The files and folders that `skip_sources` names, sorted.
  Strings skipped_paths;

  bool skips(const std::string& path) const;
  // This content's own entry for a source of another.
  const Source* find(const Source& source) const;
};

struct Slice {
  const Arch* arch = nullptr;
  // Shared among architectures that no setting tells apart.
  std::shared_ptr<Content> content;
};

struct Output {
  // Relative to the build folder.
  std::string path;
  Location where;
  // Null for an output that spans architectures.
  const Arch* arch = nullptr;
  // Under `per_source`.
  const Source* source = nullptr;
  // Relative to the install prefix; empty when it is not installed.
  std::string install_path;
  // For a symbolic link: the name, in the same folder, that it leads to.
  std::string link_to;
};

// A source of a `files` target, which is installed from where it is.
struct InstalledFile {
  // Absolute.
  std::string path;
  std::string install_path;
  Location where;
};

// A program, SDK or package that a target's settings ask for and the machine lacks.
struct MissingPart {
  std::optional<Problem> problem;
  Location where;
};

struct Target {
  std::string name;
  Kind kind = Kind::code_object;
  Location where;
  // As written.
  const Block* block = nullptr;
  // Leaves out the settings that depend on the architecture, and holds the sources of all.
  std::shared_ptr<Content> common;
  std::vector<Slice> slices;
  std::vector<Output> outputs;
  std::string component;
  bool has_fixed_archs = false;
  // Why it builds nothing, if so.
  std::string skipped;
  std::vector<InstalledFile> installed_files;
  // Planning reports it, so that an `optional` target is skipped.
  MissingPart missing;
  // Its own `only_archs` and `skip_archs`, filled in.
  Values arch_filters;

  const Values& settings() const { return *common->settings; }
  // Null when the target lacks the architecture; `common` for a null architecture.
  const Content* content_for(const Arch* arch) const;
  bool is_per_arch() const;
  // Whether any of its architectures has the source.
  bool uses(const Source& source) const;
};

struct Project {
  std::string name;
  // Absolute and real.
  std::string source_dir;
  std::string build_dir;
  std::unique_ptr<ArchTable> arch_table;
  Archs selection;
  std::string variant;
  Strings variants;
  // A list's items are joined by semicolons.
  std::map<std::string, std::string> options;
  // The options that are lists.
  std::map<std::string, Strings> list_options;
  // What pkg-config ran under, for a later generation; empty when no target asks for it.
  std::string pkg_config_environment;
  std::map<std::string, int> pools;
  std::deque<Target> targets;
  // Each after those that it depends on.
  std::vector<const Target*> order;
  // Paths that were written as absolute ones, and so do not move with a checkout.
  Strings fixed_paths;
  // How many levels above `source_dir` the other paths reach.
  size_t outer_levels = 0;
  bool verbatim = false;
  // Empty unless `verbatim`.
  Spellings spellings;
};

// What the command line chooses.
struct Choices {
  std::string build_dir;
  std::optional<Strings> archs;
  // Each NAME=VALUE.
  Strings options;
  std::string variant;
  // Set unless a person starts the generation: then the shell's variables do not count.
  bool keeps_environment = false;
};

// Throws Reported when there are errors.
Project resolve_project(const Description& description, const Choices& choices,
                        const Toolchain& toolchain, Diagnostics& diagnostics);

}  // namespace kgen
