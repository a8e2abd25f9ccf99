// The folders whose listings a build depends on, and what has changed in them since the last look.
#pragma once

#include <map>
#include <set>
#include <string>

#include "generator/state/layout.h"
#include "rules/system/files.h"

namespace kgen {

class Snapshot {
 public:
  // Walks the project's `roots` and the toolchain's header folders. A folder with the date of last
  // time is not read again.
  Snapshot(const Layout& layout, Strings roots);

  // All absolute.
  Strings folders() const;
  const Strings& added_files() const { return added_files_; }
  bool has_changed() const { return has_changed_; }
  FileTime newest() const { return newest_; }
  // Whether someone else has changed a folder of the project since `time`.
  bool was_disturbed(FileTime time) const;
  void save() const;
  // Whether the project had this file when kgen last looked from that build folder.
  static bool has_seen(const std::string& build_dir, const std::string& file);

 private:
  struct Listing {
    Hash identity = 0;
    // Separated by '/', which no name holds. A folder's name starts with a tab. The folder
    // that a linked file lies in is there too, with line breaks for its slashes.
    std::string names;
  };

  static std::map<std::string, Listing> load(const std::string& build_dir);
  void walk(const std::string& folder, bool lists_files, std::vector<Hash>& open);
  Listing read(const std::string& folder, bool lists_files);
  void watch_alone(const std::string& folder);
  void date(Listing& listing, const FileStatus& status);

  const Layout& layout_;
  std::map<std::string, Listing> before_;
  std::map<std::string, Listing> now_;
  std::set<std::string> link_targets_;
  Strings added_files_;
  bool has_changed_ = false;
  FileTime started_ = present_time();
  FileTime newest_ = 0;
};

}  // namespace kgen
