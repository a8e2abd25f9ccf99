#include "rules/llvm_build/inner_ninja.h"

#include <filesystem>

#include "rules/base/paths.h"

namespace kgen {
namespace {

// Ninja compares an edge's inputs with the mtime in its log, which is a line's third field.
std::string backdated_log(const std::string& log, FileTime latest) {
  std::string text;
  for (const std::string& line : split(log, "\n")) {
    Strings fields = split(line, "\t");
    if (fields.size() > 2 && parse_integer(fields[2]) > latest) fields[2] = std::to_string(latest);
    text += join(fields, "\t") + "\n";
  }
  return text;
}

}  // namespace

void backdate_builds(const std::string& tree, FileTime time) {
  const FileTime latest = std::max<FileTime>(time - 1, 0);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(tree)) {
    const std::string path = entry.path();
    if (file_name_of(path) == ".ninja_log") {
      write_if_changed(path, backdated_log(read_file(path), latest));
    } else if (file_name_of(path) == "build.ninja" &&
               status_of(path).value_or(FileStatus()).modified > latest) {
      // CMake wrote it, so the log may not have it.
      set_modified(path, latest);
    }
  }
}

}  // namespace kgen
