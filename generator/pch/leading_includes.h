// The headers that a source includes before anything else, and so may take from a precompiled file.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <span>
#include "generator/pch/source_text.h"
#include "rules/base/hash.h"
#include "rules/tools/header_folders.h"

namespace kgen {

// A rough measure of how much code some text may generate.
struct TextSize {
  size_t bytes = 0;
  size_t templates = 0;
  bool includes_library = false;

  static TextSize of(std::string_view text);
  void add(const TextSize& other);
};

// What a scan needs to know of a compile's flags.
struct ScanFlags {
  SearchPath path;
  // The macros that are defined as the source starts.
  Strings defined;

  static ScanFlags of(const Strings& flags);
};

struct SourceOpening {
  // A proposal, which the preprocessor has to confirm. Each is guarded, and comes in the order in
  // which the source reaches it. What a project header includes first stands before that header, so
  // that more sources share a first part. A `#define` that they may read stands among them.
  Strings includes;
  // Of the source and of the project headers that it opens with.
  TextSize size;
};

// All that a project header may include, whatever its conditions say.
struct HeaderClosure {
  Strings project_files;
  Strings system_headers;
  TextSize size;
  // Nothing in it depends on who includes it.
  bool is_portable = true;
};

// A system header is spelled `<name>`, and a project header as the path by which clang opens it.
inline bool is_system_header(std::string_view header) { return header.starts_with('<'); }

inline bool is_define(std::string_view include) { return include.starts_with("#define "); }
inline bool is_project_header(std::string_view include) {
  return !is_system_header(include) && !is_define(include);
}
// Whether the toolchain's headers are likely to read a macro of this name.
bool is_for_toolchain(const std::string& name);

// A system header of a library, such as rocPRIM, and not of the language, HIP or the system.
bool is_library_header(const std::string& header);

enum class Defines : std::uint8_t { end, count };

// The operands of the `#include` lines that come before anything else, through a `guard` and into
// conditions that `defined` meets. A `#define` that counts is listed as its whole line.
Strings leading_operands(std::string_view text, const std::string& guard, const Strings& defined,
                         Defines defines);
// The name of the macro in a `#define` line.
std::string name_in(std::string_view define);

// Keeps what it has read, so it must not outlive an edit.
class IncludeScanner {
 public:
  // Relative paths start at `folder`.
  IncludeScanner(std::string folder, Strings system_dirs)
      : folder_(std::move(folder)), system_dirs_(std::move(system_dirs)) {}

  SourceOpening opening(const std::string& source, const ScanFlags& flags);
  const HeaderClosure& closure(const std::string& header, const SearchPath& path);
  bool mentions(const HeaderClosure& closure, const std::string& word);

  struct File {
    std::string text;
    TextSize size;
    // A count of `;` and `{`, since the length of names and comments says little of the work.
    size_t statements = 0;
    std::optional<std::string> guard;
    // The operands of all its `#include` lines.
    Strings includes;
    bool is_portable = true;
    std::optional<Words> words;
  };

  File& header_file(const std::string& path);
  // "" when it is not found, or must not be included twice.
  std::string resolve(const std::string& operand, const std::string& includer,
                      const SearchPath& path);
  // The path of a system header; "" when there is none.
  std::string locate(const std::string& header, const SearchPath& path);

 private:
  struct Collection;

  std::string on_disk(const std::string& path) const;
  bool exists(const std::string& path);
  std::string search(const std::string& operand, const std::string& includer,
                     const SearchPath& path);
  void collect(const std::string& includer, const Strings& operands, Collection& collection);
  bool may_read(const std::string& macro, std::span<const std::string> operands,
                const std::string& includer, const SearchPath& path);
  bool can_precede(const std::string& header, const Strings& open, const SearchPath& path);

  std::string folder_;
  Strings system_dirs_;
  std::unordered_map<std::string, bool> existing_;
  std::unordered_map<Hash, std::string> resolved_;
  std::unordered_map<std::string, File> files_;
  std::unordered_map<Hash, HeaderClosure> closures_;
};

}  // namespace kgen
