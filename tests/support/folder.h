// A temporary folder to write files and run programs in.
#pragma once

#include <string>
#include <string_view>

#include "rules/base/process.h"

namespace kgen::test {

class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string path(std::string_view name = {}) const;
  // The file is dated after everything that was written before. An existing file is overwritten
  // in place, which leaves its folder's date alone.
  void write(std::string_view name, std::string_view content) const;
  void write_program(std::string_view name, std::string_view script) const;
  std::string read(std::string_view name) const;
  bool exists(std::string_view name) const;
  void remove(std::string_view name) const;
  void rename(std::string_view from, std::string_view to) const;

  ProcessResult run(const Strings& argv, const Strings& environment = {}) const;
  // Fails the test unless the program succeeds; returns what it printed.
  std::string must(const Strings& argv, const Strings& environment = {}) const;

 private:
  std::string root_;
};

}  // namespace kgen::test
