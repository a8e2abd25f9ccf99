#include "rules/base/scratch_folder.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "rules/base/failure.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"

namespace kgen {

ScratchFolder::ScratchFolder() {
  const std::string parent = environment_variable("TMPDIR");
  path_ = join_path(parent.empty() ? "/tmp" : real_path(parent), "kgen-probe-XXXXXX");
  if (mkdtemp(path_.data()) == nullptr) {
    throw Failure(
        fmt::format("cannot make a folder in '{}': {}", parent_of(path_), std::strerror(errno)),
        "set TMPDIR to a folder that can be written");
  }
}

ScratchFolder::~ScratchFolder() {
  LookLog::forget_inside(path_);
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace kgen
