// The files that a project reads and makes.
#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "generator/project/project.h"

namespace kgen {

class FilesInUse {
 public:
  // Reports two outputs that share a path, in the build folder or once installed.
  FilesInUse(const Project& project, Diagnostics& diagnostics);

  // The target that makes the absolute `path`, if any.
  const Target* maker_of(const std::string& path) const;
  // The same, and reports a file that is not made and does not exist.
  const Target* find_input(const std::string& path, Location where);
  void check_folder(const Value& folder);
  // The targets that generate files under the content's include folders.
  std::vector<Dependency> header_makers(const Content& content) const;

 private:
  struct Made {
    const Target* target;
    const Output* output;
  };
  using MadeByPath = std::unordered_map<std::string_view, Made>;

  void check_aliases();
  void claim(MadeByPath& claimed, const std::string& path, Made made, std::string_view verb);
  std::string missing_file_hint(const std::string& path) const;

  const Project& project_;
  Diagnostics& diagnostics_;
  MadeByPath made_;
  std::vector<Made> headers_;
  std::unordered_set<std::string> checked_;
};

}  // namespace kgen
