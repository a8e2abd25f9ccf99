// Refusing a source.
#pragma once

#include <fmt/format.h>

#include "generator/plan/planner.h"
#include "rules/base/paths.h"

namespace kgen {

// The message gets the file's name, since its place in the project may be a glob or a variable.
[[noreturn]] inline void refuse(const Source& source, std::string_view message, std::string hint) {
  const std::string_view name = file_name_of(source.path);
  refuse(source.where,
         contains(message, name) ? std::string(message) : fmt::format("{}: {}", name, message),
         std::move(hint));
}

}  // namespace kgen
