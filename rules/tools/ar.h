// Archives: the step that llvm-ar runs, and their members.
#pragma once

#include "rules/tools/recipe.h"

namespace kgen {

// Appending keeps members that share a name, and `L` takes in the members of other archives.
inline Recipe archive(const Toolchain& toolchain) {
  return recipe_for(Tool::ar, "AR", FileType::archive, Work::open, toolchain)
      .add({"qcsDL"})
      .add_slot("", Slot::output)
      .reads_inputs();
}

// By its first bytes.
bool is_archive(std::string_view bytes);
// Such an archive only names its members' files.
bool is_thin_archive(std::string_view bytes);
// FileType::archive, or else `object`. A file that does not exist yet is known by its name.
FileType object_type_of(const std::string& path, FileType object);

struct ObjectBytes {
  // The file that holds them, which for a thin archive is the member's own.
  std::string file;
  std::string bytes;
};

// The members of an archive, or else the file itself. Throws a Failure for a damaged archive.
std::vector<ObjectBytes> objects_in(const std::string& path);

}  // namespace kgen
