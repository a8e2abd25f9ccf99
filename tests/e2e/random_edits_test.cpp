// After any sequence of edits, ninja leaves the bytes of a clean build and of --plain.
// KGEN_SEED is the first seed, and KGEN_EDITS the number of edits.
#include <fmt/format.h>

#include <cstdio>
#include <utility>

#include "rules/system/files.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/random_project.h"

namespace kgen::test {
namespace {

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
    const Strings ways{"in place", "in place", "by renaming", "by renaming an older file"};
    const std::string& way = ways[project_.below(ways.size())];
    history_ += fmt::format("{}. {}, saved {}\n", ++edits_, what, way);
    const FileTree before = std::exchange(files_, project_.files());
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

  // Runs ninja once, and returns what is wrong then.
  Strings build_and_compare() {
    INFO(history());
    space.build();
    if (!references_.contains(files_)) {
      const BuildContents clean = references_[files_] = build_elsewhere({});
      INFO("a clean build against --plain");
      REQUIRE(differences(clean, build_elsewhere({"--plain"})) == Strings{});
    }
    Strings faults = differences(contents_of(space), references_.at(files_));
    // A second run would hide what the first left undone, so it comes last and not always.
    if (edits_ % 2 == 0 && !space.has_no_work()) faults.emplace_back("a second run has work");
    return faults;
  }

 private:
  BuildContents build_elsewhere(const Strings& arguments) const {
    const Workspace other(space.toolchain);
    for (const auto& [name, text] : files_) write_file(other.path(name), text);
    other.generate(arguments);
    other.build();
    return contents_of(other);
  }

  RandomProject project_;
  FileTree files_;
  std::string history_;
  unsigned edits_ = 0;
  std::map<FileTree, BuildContents> references_;
};

}  // namespace

TEST_CASE("random edits leave the bytes of a clean build") {
  unsigned left = number_from_environment("KGEN_EDITS", 40);
  for (unsigned seed = number_from_environment("KGEN_SEED", 1); left > 0; ++seed) {
    const bool has_hip_headers = seed % 25 == 24;
    const unsigned edits = std::min(left, has_hip_headers ? 5U : 20U);
    EditedProject project(seed, has_hip_headers);
    project.space.generate();
    for (unsigned done = 0; done <= edits; ++done) {
      if (done > 0) project.edit();
      INFO(project.history());
      REQUIRE(project.build_and_compare() == Strings{});
    }
    left -= edits;
    fmt::print("seed {}: {} edits passed\n", seed, edits);
    std::fflush(stdout);
  }
}

TEST_CASE("random edits expose a compiler that hides its headers") {
  EditedProject project(1, false);
  const Folder tools;
  tools.write_program("clang", fmt::format(R"(#!/bin/sh
{} "$@" || exit
for word; do
  case $word in *.kgen/tmp/*.d) echo output: > "$word";; esac
done
)",
                                           stock().tool("clang")));
  project.space.generate({"--tool", "clang=" + tools.path("clang")});
  Strings faults = project.build_and_compare();
  CHECK(faults == Strings{});
  for (int edit = 0; edit < 20 && faults.empty(); ++edit) {
    project.edit();
    faults = project.build_and_compare();
  }
  CHECK_HAS(join(faults, "\n"), " differs");
}

}  // namespace kgen::test
