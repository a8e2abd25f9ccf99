// A project's files as written, checked against the table of keys.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>

#include "generator/project/read_block.h"
#include "generator/project/values.h"
#include "generator/yaml/diagnostics.h"

namespace kgen {

struct ProjectFile {
  // Absolute.
  std::string path;
  SourceFile source;
  Block block;
  const ProjectFile* importer = nullptr;
};

// Diagnostics point into it, so it must outlive them.
class Description {
 public:
  // Reads the main file and its imports. `text` stands in for the main file's content. Throws
  // Reported when errors leave too little to look for more.
  void load(const std::string& path, Diagnostics& diagnostics, const std::string* text = nullptr);

  // Reads one more file, whose `defaults` come before the main file's.
  void load_defaults(const std::string& path, Diagnostics& diagnostics);

  const std::deque<ProjectFile>& files() const { return files_; }
  const ProjectFile& root() const { return files_.front(); }
  // The top-level values of all files.
  const Values& top() const { return top_; }
  // The absolute folder of the file that holds `where`.
  std::string_view folder_of(Location where) const;

 private:
  void add_file(const std::string& path, SourceFile source, const ProjectFile* importer,
                Diagnostics& diagnostics);
  void import_file(const Value& import, const ProjectFile& importer, Diagnostics& diagnostics);

  std::deque<ProjectFile> files_;
  std::unordered_map<const SourceFile*, const ProjectFile*> by_source_;
  Values top_;
  Reading reading_;
};

// The project file that `path` names, which may be its folder; absolute.
std::string project_file_at(const std::string& path);

}  // namespace kgen
