// Which files of a build folder are kgen's to overwrite and delete.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "generator/build_dir/layout.h"

namespace kgen {

class Ownership {
 public:
  // `outputs` holds every path that the new manifest writes, relative to the build folder, each on
  // a line of its own. `listed` stands in for kgen's own list of the last ones, if that is gone.
  Ownership(const Layout& layout, std::string outputs, const std::string& listed);

  bool has_changed() const { return has_changed_; }
  // Whether `output` is taken by a file that kgen did not make.
  bool is_foreign(std::string_view output) const;
  // Deletes what the last manifest made and this one does not, and remembers the new list.
  void take_over() const;

 private:
  void retire(std::string_view output) const;

  const Layout& layout_;
  std::string outputs_;
  std::string before_;
  bool has_changed_;
  std::unordered_set<std::string_view> owned_;
};

}  // namespace kgen
