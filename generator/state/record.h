// What each step read when it last ran. Ninja compares only dates; this lets kgen see a file that
// was replaced by an older one, a new header that shadows another, and a CI job's other sources.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/state/layout.h"
#include "rules/system/files.h"

namespace kgen {

struct FileUse {
  // From Ninja's folder, or absolute.
  std::string path;
  Hash identity = 0;
  Hash content = 0;
};

struct Record {
  // The output's content while its step writes it.
  static constexpr Hash unfinished = 0;

  FileUse output;
  // The hash of the step's command.
  Hash command = 0;
  // The outputs of other steps, and the files that no step makes.
  std::vector<FileUse> made;
  std::vector<FileUse> files;
  // Names the list of the toolchain's headers, which many steps share.
  std::string system_set;
  // The folders that were searched for headers.
  Strings include_dirs;
  // Named by `.include` or `.incbin`: whichever later step generates code reads them.
  Strings assembler_files;
  // For a HIP compile: its plain command, without the form and the name of the output.
  Strings source_command;
  // The precompiled header that a compile used.
  std::string precompiled;
  // From the build folder: a file that stands for the step's present list of dependencies.
  std::string list_token;
  // When the step started; 0 if a file that it read changed after that.
  FileTime settled_at = 0;
  // The file came from a cache, without its step.
  bool is_restored = false;
  // What its tools printed.
  std::string messages;

  void save(const Layout& layout) const;
  static std::optional<Record> parse(std::string_view text);
  // Of the step that writes `output`, a path from Ninja's folder.
  static std::optional<Record> load(const Layout& layout, const std::string& output);
};

// Absolute.
std::string records_folder(const Layout& layout);
// The name of an output's record; `output` is relative to the build folder.
std::string record_name(std::string_view output);
std::string record_path(const Layout& layout, const std::string& output);

// Returns the set's name.
std::string save_system_set(const Layout& layout, const std::vector<FileUse>& headers);
std::optional<std::vector<FileUse>> load_system_set(const Layout& layout, const std::string& name);

}  // namespace kgen
