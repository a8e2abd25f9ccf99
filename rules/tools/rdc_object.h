// The standard object of `-fgpu-rdc`: host code, with bitcode for each architecture beside it.
#pragma once

#include <optional>

#include "rules/amdgpu/target_id.h"
#include "rules/tools/recipe.h"

namespace kgen {

// The old driver keeps each architecture in a section of its own, and the new one all in one.
enum class OffloadDriver : std::uint8_t { old_driver, new_driver };

struct DeviceImage {
  TargetId id;
  std::string bitcode;
};

struct RdcCode {
  // Nothing for a file without device bitcode.
  std::optional<OffloadDriver> driver;
  std::vector<DeviceImage> images;
  // The file itself, or the members of a thin archive.
  Strings files;

  std::vector<const DeviceImage*> images_for(const TargetId& id) const;
};

// The program that packs and unpacks the new driver's section.
std::string packager_path(const Toolchain& toolchain);
std::optional<Problem> packager_problem(const Toolchain& toolchain);

// Takes an object or an archive. Throws a Failure when it cannot be read or linked.
RdcCode read_rdc_code(const std::string& path, const std::string& packager);
// Throws a Failure when a link under `driver` would not register the kernels of `name`.
void require_driver(OffloadDriver found, OffloadDriver driver, const std::string& name);

// For the old driver. The step's inputs are the host object, then the bitcode of `ids`.
Recipe bundle_rdc_object(const Toolchain& toolchain, const Strings& ids,
                         const std::string& host_triple);
// For the new one: the first makes the section's content, and the second adds it to its input.
Recipe package_bitcode(const Toolchain& toolchain, const Strings& ids, const Strings& bitcode);
Recipe embed_package(const Toolchain& toolchain, const std::string& package);
// Leaves the host code alone.
Recipe strip_device_images(const Toolchain& toolchain, FileType type);

}  // namespace kgen
