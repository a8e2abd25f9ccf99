// The error that ends a run when no place in a project file is to blame.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace kgen {

struct Failure : std::runtime_error {
  explicit Failure(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint(std::move(hint)) {}

  std::string hint;
};

}  // namespace kgen
