// Reads Make-style dependency lists, and writes ones that every Ninja reads back.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "generator/build_dir/layout.h"

namespace kgen {

// Make and Ninja end a name at a tab. Clang and the linkers write one only inside a name.
enum class Tabs : std::uint8_t { in_names, separate };

// The inputs of all its rules. Unlike Ninja, it keeps characters such as `;` and `*` in a name.
Strings parse_depfile(std::string_view text, Tabs tabs = Tabs::in_names);
bool has_depfile_rule(std::string_view text);

// Whether Ninja's depfile reader takes the path as it is.
bool fits_depfile(std::string_view path);

class DepfileWriter {
 public:
  DepfileWriter(const Layout& layout, std::string_view target);

  // A path that does not fit is named through a link in the build folder.
  void add(const std::string& path);
  // The same, and also for a bare name, which Ninja could take for one of its aliases.
  void add_unaliased(const std::string& path);
  // Makes Ninja run the step again next time.
  void keep_dirty();
  const std::string& text() const { return text_; }

 private:
  void add_word(std::string_view path);
  void add_link(const std::string& path);

  const Layout& layout_;
  std::string text_;
};

}  // namespace kgen
