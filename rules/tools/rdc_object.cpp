#include "rules/tools/rdc_object.h"

#include <fmt/format.h>

#include <map>

#include "rules/amdgpu/elf.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/base/scratch_folder.h"
#include "rules/tools/ar.h"
#include "rules/tools/bundler.h"

namespace kgen {
namespace {

constexpr std::string_view bundle_section = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view package_section = ".llvm.offloading";
constexpr std::string_view bitcode_magic = "BC\xc0\xde";
constexpr unsigned package_section_type = 0x6fff4c0b;

// The tool writes each image to a file, as NAME-TRIPLE-ID.NUMBER.bc.
std::vector<DeviceImage> unpack(const std::string& path, const std::string& packager) {
  const LookLog::Scope unlogged(nullptr);
  const ScratchFolder folder;
  const ProcessResult result =
      run_process({packager, real_path(path), "--image=kind=hip"}, {.folder = folder.path()});
  if (!result.ok()) {
    throw Failure(fmt::format("cannot read the device code in '{}': {}", path, trim(result.output)),
                  "use an LLVM at least as new as the one that compiled it");
  }
  std::map<long long, DeviceImage> numbered;
  for (const FolderEntry& entry : list_folder(folder.path())) {
    const std::string_view name = stem_of(entry.name);
    if (const std::optional<TargetId> id = target_id_of_entry(stem_of(name))) {
      numbered[parse_integer(extension_of(name).substr(1)).value_or(0)] = {
          *id, read_file(join_path(folder.path(), entry.name))};
    }
  }
  std::vector<DeviceImage> images;
  images.reserve(numbered.size());
  for (auto& [number, image] : numbered) images.push_back(std::move(image));
  return images;
}

// Returns whether the object has a package of the new driver.
bool add_bundled_images(const ObjectBytes& object, std::vector<DeviceImage>& images) {
  const std::string_view bytes = object.bytes;
  if (is_bundle(bytes)) {
    throw Failure(fmt::format("'{}' holds its host code as bitcode in a bundle", object.file),
                  "compile it without -flto");
  }
  const bool names_package = contains(bytes, package_section);
  if (!ElfFile::is_elf(bytes)) return names_package && bytes.starts_with(bitcode_magic);
  if (!names_package && !contains(bytes, bundle_section)) return false;
  const ElfFile file(bytes);
  for (const auto& [name, content] : file.sections()) {
    if (!name.starts_with(std::string(bundle_section) + "hip")) continue;
    if (const auto id = target_id_of_entry(name)) images.push_back({*id, std::string(content)});
  }
  return file.section(package_section).has_value();
}

}  // namespace

std::vector<const DeviceImage*> RdcCode::images_for(const TargetId& id) const {
  std::vector<const DeviceImage*> found;
  for (const DeviceImage& image : images) {
    if (image.id.serves(id)) found.push_back(&image);
  }
  return found;
}

std::string packager_path(const Toolchain& toolchain) {
  constexpr int first_renamed = 22;
  return toolchain.llvm_root + (toolchain.llvm_version[0] < first_renamed
                                    ? "/bin/clang-offload-packager"
                                    : "/bin/llvm-offload-binary");
}

std::optional<Problem> packager_problem(const Toolchain& toolchain) {
  if (is_file(packager_path(toolchain))) return std::nullopt;
  return Problem{
      fmt::format("objects of the new offload driver need '{}'", packager_path(toolchain)),
      "install it; it comes with clang's tools"};
}

RdcCode read_rdc_code(const std::string& path, const std::string& packager) {
  RdcCode code;
  Strings packaged;
  for (const ObjectBytes& object : objects_in(path)) {
    append_new(code.files, object.file);
    if (add_bundled_images(object, code.images)) append_new(packaged, object.file);
  }
  const size_t bundled = code.images.size();
  for (const std::string& file : packaged) append(code.images, unpack(file, packager));
  if (code.images.empty()) return code;
  if (bundled != 0 && bundled != code.images.size()) {
    throw Failure(fmt::format("'{}' mixes objects of the old and the new offload driver", path),
                  "compile all its sources with one of them");
  }
  code.driver = bundled != 0 ? OffloadDriver::old_driver : OffloadDriver::new_driver;
  return code;
}

void require_driver(OffloadDriver found, OffloadDriver driver, const std::string& name) {
  if (found == driver) return;
  const bool is_new = found == OffloadDriver::new_driver;
  throw Failure(fmt::format("'{}' is compiled with the {} offload driver, and this target with "
                            "the {} one",
                            name, is_new ? "new" : "old", is_new ? "old" : "new"),
                fmt::format("add --{}offload-new-driver to this target's 'flags', or compile both "
                            "with one compiler",
                            is_new ? "" : "no-"));
}

Recipe bundle_rdc_object(const Toolchain& toolchain, const Strings& ids,
                         const std::string& host_triple) {
  std::string entries = "--targets=host-" + host_triple;
  for (const std::string& id : ids) entries.append(",").append(device_entry(id, "hip"));
  Recipe recipe = recipe_for(Tool::bundler, "PACK", FileType::host_object, Work::open, toolchain);
  // The bundler starts it.
  recipe.tools.push_back(Tool::objcopy);
  recipe.input_flag = "--input=";
  recipe.add({"--type=o", entries});
  return recipe.add_slot("--output=", Slot::output).reads_inputs();
}

Recipe package_bitcode(const Toolchain& toolchain, const Strings& ids, const Strings& bitcode) {
  Recipe recipe{.title = "PACKAGE", .tools = {Tool::clang}};
  recipe.add({packager_path(toolchain)}).writes_output();
  for (size_t index = 0; index < ids.size(); ++index) {
    recipe.add({fmt::format("--image=file={},triple={},arch={},kind=hip", bitcode.at(index),
                            triple_of(ids[index]), ids[index])});
  }
  return recipe;
}

Recipe embed_package(const Toolchain& toolchain, const std::string& package) {
  Recipe recipe = recipe_for(Tool::objcopy, "PACK", FileType::host_object, Work::open, toolchain);
  recipe.add({fmt::format("--add-section={}={}", package_section, package),
              fmt::format("--set-section-flags={}=exclude,readonly", package_section),
              fmt::format("--set-section-type={}={:#x}", package_section, package_section_type)});
  return recipe.reads_inputs().add_slot("", Slot::output);
}

Recipe strip_device_images(const Toolchain& toolchain, FileType type) {
  Recipe recipe = recipe_for(Tool::objcopy, "STRIP", type, Work::open, toolchain);
  recipe.add({"--wildcard", fmt::format("--remove-section={}*", bundle_section),
              fmt::format("--remove-section={}", package_section)});
  return recipe.reads_inputs().add_slot("", Slot::output);
}

}  // namespace kgen
