// How the files that a step read and wrote differ from those on the disk now.
#pragma once

#include <filesystem>
#include <map>

#include "generator/build_dir/record.h"
#include "generator/deps/input_manifest.h"

namespace kgen {

// Records name files from Ninja's folder, so that is the present one for as long as this lasts.
class FileChanges {
 public:
  explicit FileChanges(const Layout& layout);
  FileChanges(const FileChanges&) = delete;
  FileChanges& operator=(const FileChanges&) = delete;
  ~FileChanges();

  struct Changes {
    // A sentence for each file.
    Strings causes;
    // The newest file that has only a later mtime, if there is one.
    std::string touched;
  };
  // It leaves out `Record::made`, the outputs of other steps.
  Changes of(const Record& record);
  bool has_changed(const FileUse& file) { return checker_.disk.content_of(file) != file.content; }
  // From the folder that the user is in.
  std::string shown(const std::string& path) const;

 private:
  struct CheckedManifest {
    bool is_stored = false;
    Strings causes;
    std::string newest;
  };

  const CheckedManifest& checked(const std::string& name);
  Strings changes_in(const InputManifest& manifest);
  Strings changes_since(FileTime time, const std::string& output);

  const Layout& layout_;
  std::string users_folder_;
  InputChecker checker_;
  std::map<std::string, CheckedManifest> manifests_;
  // What Ninja's log says that each output depends on.
  std::optional<std::map<std::string, Strings>> logged_;
};

}  // namespace kgen
