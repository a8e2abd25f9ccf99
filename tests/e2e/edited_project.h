// A random project on disk: edited as people save files, built, and compared with clean builds.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "rules/base/files.h"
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
  // A script's argument is a scratch folder. It holds the whole project for a way that starts "by".
  void save(FileTree files, const std::string& what) {
    static const std::vector<std::pair<std::string, std::string>> ways{
        {"in place", ""},
        {"by renaming", ""},
        {"by renaming an older file", ""},
        {"in place, keeping the mtime", ""},
        {"by cp -a of a whole tree", "cp -a \"$1\"/. ."},
        {"by tar, with one mtime for all", "tar -C \"$1\" --mtime=@1000 -c . | tar -x"},
        {"by swapping folders", "for f in \"$1\"/*; do rm -rf \"${f##*/}\"; mv \"$f\" .; done"},
        {"by a fresh checkout",
         "for f in \"$1\"/*; do rm -rf \"${f##*/}\"; done; cp -r \"$1\"/. ."},
        {"in place, then the build folder restored", "mv out \"$1\"; cp -r \"$1\"/out ."},
        {"in place, then one mtime for all", "find . -exec touch -h -d @1000 {} +"}};
    const auto& [way, script] = ways[project_.below(ways.size())];
    history_ += fmt::format("{}. {}, saved {}\n", ++edits_, what, way);
    const FileTree before = std::exchange(files_, std::move(files));
    for (const auto& [name, text] : before) {
      if (!files_.contains(name)) space.remove(name);
    }
    const Folder next;
    for (const auto& [name, text] : files_) {
      if (way.starts_with("by") && !script.empty()) {
        write_file(next.path(name), text, long_ago);
      } else if (!before.contains(name) || before.at(name) != text) {
        save_one(name, text, way);
      }
    }
    if (!script.empty()) space.must({"sh", "-ec", script, "sh", next.path()});
  }

  void save_one(const std::string& name, const std::string& text, std::string_view way) const {
    if (way == "by renaming an older file") return replace_by_older(space, name, text);
    if (way == "by renaming") {
      space.write(name + "~", text);
      return space.rename(name + "~", name);
    }
    const std::optional<FileStatus> old = status_of(space.path(name));
    space.write(name, text);
    if (way.ends_with("keeping the mtime"))
      set_modified(space.path(name), old ? old->modified : long_ago);
  }

  RandomProject project_;
  FileTree files_;
  std::string history_;
  unsigned edits_ = 0;
  std::map<FileTree, BuildContents> references_;
};

}  // namespace kgen::test
