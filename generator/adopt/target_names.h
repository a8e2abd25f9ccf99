// The name under which another build's users know the target that an object belongs to.
#pragma once

#include "generator/ninja/reader.h"

namespace kgen {

class TargetNames {
 public:
  explicit TargetNames(const ninja::Manifest& manifest) : manifest_(manifest) {}

  // It holds only letters, digits and `_.+-`.
  std::string of(const std::string& object);

 private:
  std::string_view written_name(const std::string& object);

  const ninja::Manifest& manifest_;
  // Filled when first needed: the first edge that takes each file in.
  std::unordered_map<std::string_view, const ninja::Edge*> readers_;
};

}  // namespace kgen
