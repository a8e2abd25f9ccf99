// To check the headers that a compile read elsewhere is to miss a new one that the search finds
// first here. This lists the files that the search could find.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "generator/exec/step_run.h"

namespace kgen {

struct HeaderSearch {
  // Outside the toolchain.
  std::set<std::string> folders;
  // Beside the names of the files that were read.
  std::set<std::string> names;
  // A macro makes up a name, so that every file under the folders counts.
  bool is_open_ended = false;

  // Of all that the step has noted.
  static HeaderSearch of(const StepRun& step);
  void add_folders(const Layout& layout, const Strings& include_dirs);
  void add_project_file(const Layout& layout, const std::string& path, std::string_view text);
  void add_system_file(std::string_view text);
};

// Looks at each folder and file once, however many searches ask.
class CandidateFinder {
 public:
  // Sorted. Those of `read` that lie in the search's folders are among them.
  Strings find(const HeaderSearch& search, const std::vector<std::string_view>& read);

 private:
  void list(const std::string& folder);
  const Strings& files_under(const std::string& folder);

  std::map<std::string, Strings> entries_;
  // From a name to the listed folders that hold it.
  std::unordered_multimap<std::string_view, const std::string*> holders_;
  std::map<std::string, Strings> trees_;
  std::unordered_map<std::string, bool> is_file_;
};

// The files that the search could find, and that the step has not read.
Strings rival_headers(const StepRun& step, const HeaderSearch& search);

}  // namespace kgen
