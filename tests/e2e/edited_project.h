// A random project on disk: edited as people save files, built, and compared with clean builds.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "rules/system/files.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/random_project.h"

namespace kgen::test {

class EditedProject {
 public:
  EditedProject(unsigned seed, bool has_hip_headers)
      : space(seed % 4 == 3 ? current() : stock()),
        project_(seed, has_hip_headers),
        files_(project_.files()),
        history_(fmt::format("KGEN_SEED={}\n", seed)) {
    for (const auto& [name, text] : files_) space.write(name, text);
  }

  const Workspace space;

  std::string history() const { return history_ + files_.at("kgen.yaml"); }

  void edit() {
    const std::string what = project_.edit();
    save(project_.files(), what);
  }

  // Brings back the files of an earlier edit, until the next one.
  void revisit() {
    const auto earlier =
        std::next(references_.begin(), static_cast<long>(project_.below(references_.size())));
    save(earlier->first, "return to an earlier state");
  }

  // Runs ninja once, and returns what is wrong then.
  Strings build_and_compare() {
    INFO(history());
    space.build();
    if (!references_.contains(files_)) {
      const BuildContents clean = references_[files_] = build_elsewhere({});
      INFO("a clean build against --plain");
      REQUIRE(differences(clean, build_elsewhere({"--plain"})) == Strings{});
    }
    return differences(contents_of(space), references_.at(files_));
  }

  BuildContents build_elsewhere(const Strings& arguments) const {
    const Workspace other(space.toolchain);
    for (const auto& [name, text] : files_) write_file(other.path(name), text);
    other.generate(arguments);
    other.build();
    return contents_of(other);
  }

 private:
  void save(FileTree files, const std::string& what) {
    const Strings ways{"in place", "in place", "by renaming", "by renaming an older file"};
    const std::string& way = ways[project_.below(ways.size())];
    history_ += fmt::format("{}. {}, saved {}\n", ++edits_, what, way);
    const FileTree before = std::exchange(files_, std::move(files));
    for (const auto& [name, text] : before) {
      if (!files_.contains(name)) space.remove(name);
    }
    for (const auto& [name, text] : files_) {
      if (before.contains(name) && before.at(name) == text) continue;
      if (way == ways[0]) {
        space.write(name, text);
      } else if (way == ways[2]) {
        space.write(name + "~", text);
        space.rename(name + "~", name);
      } else {
        replace_by_older(space, name, text);
      }
    }
  }

  RandomProject project_;
  FileTree files_;
  std::string history_;
  unsigned edits_ = 0;
  std::map<FileTree, BuildContents> references_;
};

}  // namespace kgen::test
