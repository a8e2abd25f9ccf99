// From the paths in a CI job's records to the join's, whose checkout, build folder and toolchain
// may each lie elsewhere.
#pragma once

#include <map>
#include <string>

#include "generator/build_dir/layout.h"

namespace kgen {

class JobPaths {
 public:
  // `job` has the folders as they were when it ran.
  JobPaths(Layout job, const Layout& join);

  // As in InputManifest::real_folders.
  void add_links(const std::map<std::string, std::string>& real_folders);
  // From the job's build folder.
  std::string in_job(const std::string& recorded) const;
  // As a step of the join would spell it.
  std::string here(const std::string& recorded) const;

 private:
  Layout job_;
  const Layout& join_;
  std::map<std::string, std::string> links_;
  // From each header folder of the job's toolchain to the join's.
  std::map<std::string, std::string> system_dirs_;
};

}  // namespace kgen
