// A project in a temporary folder, built by the real kgen and the real ninja into `out/`.
#pragma once

#include <doctest/doctest.h>

#include <map>
#include <string>

#include "tests/support/folder.h"
#include "tests/support/places.h"

namespace doctest {

template <>
struct StringMaker<kgen::Strings> {
  static String convert(const kgen::Strings& items) {
    return ("{" + kgen::join(items, ", ") + "}").c_str();
  }
};

}  // namespace doctest

namespace kgen::test {

class Workspace : public Folder {
 public:
  explicit Workspace(const TestToolchain& toolchain = stock()) : toolchain(toolchain) {}

  const TestToolchain& toolchain;

  // Copies `projects/NAME` here.
  void copy_example(const std::string& name) const;

  // Runs kgen with the toolchain's options. `arguments` may choose another `-B`.
  ProcessResult try_generate(const Strings& arguments = {}) const;
  std::string generate(const Strings& arguments = {}) const;
  // Writes kgen.yaml, which must be refused, and returns the message.
  std::string refusal(std::string_view yaml, const Strings& arguments = {}) const;

  ProcessResult try_build(const Strings& arguments = {}) const;
  // Returns the progress lines of the steps that ran, such as "HIP gfx90a k.hip", sorted and
  // without kgen's own check of the project.
  Strings build(const Strings& arguments = {}) const;
  // Writes kgen.yaml, generates and builds, and checks that no work is left.
  Strings make(std::string_view yaml, const Strings& arguments = {}) const;
  bool has_no_work(const std::string& folder = "out") const;

  // The hash of every file in the folder's outputs.json, by path.
  std::map<std::string, std::string> output_hashes(const std::string& folder = "out") const;

  // Runs one of the toolchain's programs, which must succeed.
  std::string tool(const std::string& name, const Strings& arguments) const;
  // The names of the exported kernel descriptors, without `.kd`, sorted.
  Strings kernels(const std::string& code_object) const;
  // From the metadata, without the triple.
  std::string target_id(const std::string& code_object) const;
  std::string symbols(const std::string& file) const { return tool("llvm-nm", {file}); }
  std::string section(const std::string& file, const std::string& name) const;
  // The target IDs in a bundle or in a host object's `.hip_fatbin`, sorted.
  Strings bundle_ids(const std::string& file) const;
  // Takes one code object out of the same, and returns its path.
  std::string unbundle(const std::string& file, const std::string& id) const;

 private:
  std::string bundle_in(const std::string& file) const;
};

void check_text(std::string_view text, std::string_view part, bool wanted, const char* file,
                int line);

// The most steps that this Ninja command had started and not seen end. It starts all that it may
// before it waits for any, so the count does not depend on how long they take.
long long most_steps_at_once(const Folder& folder, const Strings& ninja);

// The lines that start with `start`.
Strings starting_with(const Strings& lines, std::string_view start);

// A HIP kernel that needs no header and stores `value`, an expression.
std::string hip_kernel(const std::string& name, const std::string& value = "1");
// The same in freestanding C, which compiles many times faster.
std::string c_kernel(const std::string& name, const std::string& value = "1");

}  // namespace kgen::test

#define CHECK_HAS(text, part) ::kgen::test::check_text(text, part, true, __FILE__, __LINE__)
#define CHECK_LACKS(text, part) ::kgen::test::check_text(text, part, false, __FILE__, __LINE__)
