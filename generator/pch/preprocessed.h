// Reads what clang's preprocessor prints under `-E -dD`: every line of code and every macro, with
// the file that it came from.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "generator/build_dir/layout.h"
#include "rules/base/hash.h"

namespace kgen {

class Preprocessed {
 public:
  enum class Kind : std::uint8_t { code, macro, enter, leave };

  struct File {
    // As the plain command would spell it.
    std::string name;
    // False for the source itself and for clang's own definitions.
    bool is_header = false;
    bool is_toolchain = false;
  };

  struct Line {
    Kind kind = Kind::code;
    const File* file = nullptr;
    // Clang keeps quiet about system headers.
    bool is_system = false;
    std::string_view text;
    // Of the text and its place.
    Hash hash = 0;

    // For Kind::macro.
    std::string_view macro_name() const;
    // From a header outside the toolchain's folders.
    bool is_project() const { return file->is_header && !file->is_toolchain; }
  };

  Preprocessed(std::string text, const Layout& layout);
  Preprocessed(const Preprocessed&) = delete;
  Preprocessed& operator=(const Preprocessed&) = delete;
  ~Preprocessed() = default;

  const std::vector<Line>& lines() const { return lines_; }
  // The names of the headers, and of those outside the toolchain.
  std::set<std::string> headers() const;
  Strings project_headers() const;
  // Whether the project's headers push more diagnostic states than they pop.
  bool has_open_push() const;

  // A hash of all that the headers declare and define. Only the toolchain's leading headers may
  // change places without changing it.
  Hash digest() const;
  // The same for the opening of a source, as far as it takes to read `headers`. Nothing if other
  // code comes between them, if they define or undefine a macro that the source set before, or if
  // the source pops what they pushed.
  std::optional<Hash> digest_of_opening(const std::set<std::string>& headers,
                                        const Strings& defined_before) const;

 private:
  const File* file_named(std::string_view spelled, const Layout& layout);

  std::string text_;
  std::map<std::string_view, File> files_;
  std::vector<Line> lines_;
};

}  // namespace kgen
