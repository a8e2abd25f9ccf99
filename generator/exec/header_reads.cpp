#include "generator/exec/header_reads.h"

#include <cctype>

#include "generator/build_dir/depfile.h"
#include "generator/exec/assembler_reads.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/toolchain/configuration.h"
#include "rules/tools/driver.h"
#include "rules/tools/header_folders.h"

namespace kgen {
namespace {

// Clang writes a backslash as a slash, so each slash of a path that does not exist is in doubt.
std::string restore_backslashes(const std::string& path, size_t from = 1) {
  const size_t slash = path.find('/', from);
  if (slash == std::string::npos) return is_file(path) ? path : "";
  if (is_folder(path.substr(0, slash))) {
    std::string found = restore_backslashes(path, slash + 1);
    if (!found.empty()) return found;
  }
  return restore_backslashes(path.substr(0, slash) + "\\" + path.substr(slash + 1), slash + 1);
}

void note_configuration_file(StepRun& step, const std::string& file) {
  if (!is_file(file) || step.note_read(file).empty()) return;
  for (const std::string& inner : places_included_by(step.layout.absolute(file), {})) {
    note_configuration_file(step, inner);
  }
}

}  // namespace

Strings header_list_flags(const std::string& depfile) {
  return {"-Xclang", "-dependency-file", "-Xclang", depfile,   "-Xclang",
          "-MT",     "-Xclang",          "output",  "-Xclang", "-sys-header-deps"};
}

void note_headers(StepRun& step, const Strings& command, const std::string& depfile) {
  const std::optional<std::string> text = try_read_file(depfile);
  if (!text) {
    throw Failure("the compiler listed no headers, so kgen could not notice their edits",
                  "a wrapper around clang must pass all arguments on");
  }
  for (std::string path : parse_depfile(*text)) {
    if (path.starts_with(own_folder)) path.erase(0, own_folder.size());
    const std::string restored = is_file(path) ? "" : restore_backslashes(path);
    step.note_read(restored.empty() ? path : restored);
  }

  for (const std::string& file : argument_files(command)) note_configuration_file(step, file);
  step.include_dirs = header_folders_of(command);

  step.include_dirs.emplace_back(
      parent_of(join_path("./", step.inputs.empty() ? "" : step.inputs[0])));
}

void note_compile_reads(StepRun& step, const CompileSpec& spec, const std::string& depfile) {
  step.note_read(step.inputs.at(0));
  if (spec.headers != HeaderList::none) {
    note_headers(step, step.command, depfile);
    append(step.include_dirs, spec.implied_folders);
  }
  note_assembler_files(step, spec.headers != HeaderList::none);
}

}  // namespace kgen
