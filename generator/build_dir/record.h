// What each step read and wrote when it last ran.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "generator/build_dir/file_use.h"
#include "generator/build_dir/layout.h"

namespace kgen {

struct Record {
  // The output's content while its step writes it.
  static constexpr Hash unfinished = 0;

  FileUse output;
  // The hash of the step's command.
  Hash command = 0;
  // The hash of all the action's arguments, which name the tools too.
  Hash arguments = 0;
  // The outputs of other steps.
  std::vector<FileUse> made;
  // The names of its stored input manifests.
  Strings inputs;
  // Named by `.include` or `.incbin`: whichever later step generates code reads them.
  Strings assembler_files;
  // For a HIP compile: its plain command, without the form and the name of the output.
  Strings source_command;
  // The precompiled header that a compile used.
  std::string precompiled;
  // From the build folder: a file that stands for the step's present list of dependencies.
  std::string list_token;
  // Nothing that it read or sought changed while it ran.
  bool is_settled = false;
  // The file came from a cache, without its step.
  bool is_restored = false;
  // What its tools printed.
  std::string messages;
  // The one source that the output comes from, if there is only one.
  std::string source;
  // How long the step took when it last did its work.
  std::uint64_t milliseconds = 0;

  void serialize(auto& members) {
    members(output, command, arguments, made, inputs, assembler_files, source_command, precompiled,
            list_token, is_settled, is_restored, messages, source, milliseconds);
  }
  void save(const Layout& layout) const;
  static std::optional<Record> parse(std::string_view bytes);
  // Of the step that writes `output`, a path from Ninja's folder.
  static std::optional<Record> load(const Layout& layout, const std::string& output);
};

// Absolute.
std::string records_folder(const Layout& layout);
// The name of an output's record; `output` is relative to the build folder.
std::string record_name(std::string_view output);
std::string record_path(const Layout& layout, const std::string& output);

}  // namespace kgen
