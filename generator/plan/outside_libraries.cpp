#include "generator/plan/outside_libraries.h"

#include <fmt/format.h>

#include "generator/plan/inherit.h"
#include "generator/plan/rdc_objects.h"
#include "generator/project/pkg_config.h"
#include "rules/base/files.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"
#include "rules/tools/ar.h"
#include "rules/tools/host_link.h"
#include "rules/tools/run_path.h"

namespace kgen {
namespace {

class LibraryFinder {
 public:
  LibraryFinder(Planner& planner, const Output& output, const std::vector<Value>& inherited_folders)
      : planner_(planner),
        output_(output),
        settings_(*planner.target().content_for(output.arch)->settings) {
    for (const Value& folder : settings_.each("lib_dirs")) parts_.library_folders.push_back(folder);
    for (const Value& folder : parts_.library_folders) folders_.push_back(folder.text);
    for (const Value& folder : inherited_folders) folders_.push_back(folder.text);
    const HipSdk& hip = planner.toolchain.hip;
    if (!hip.runtime.empty()) folders_.emplace_back(parent_of(hip.runtime));
    if (!hip.problem) folders_.push_back(join_path(hip.root, "lib"));
  }

  HostParts find_all() {
    for (const Value& library : settings_.each("libs")) {
      if (library.name == link_flag_value_mark) {
        parts_.libraries.back().words.push_back(library.text);
      } else if (library.name == link_flag_mark) {
        parts_.libraries.push_back({.words = {library.text}, .origin = {&library}});
      } else {
        library.text.starts_with('/') ? add_file(library, library.text) : add_name(library);
      }
    }
    return std::move(parts_);
  }

 private:
  bool exists(const std::string& path) const { return is_made(planner_, path) || is_file(path); }

  std::string search(const Value& library, const Strings& folders) const {
    Strings names = library_file_names(library.text);
    if (has(settings_.texts("host_link_flags"), "-static")) names = {names.back()};
    for (const std::string& folder : folders) {
      for (const std::string& name : names) {
        if (exists(join_path(folder, name))) return join_path(folder, name);
      }
    }
    return {};
  }

  void add_name(const Value& library) {
    std::string path = search(library, folders_);
    if (!path.empty() && !is_loader_folder(std::string(parent_of(path)))) {
      return add_file(library, path);
    }
    const Strings folders = linker_folders(*planner_.options.driver, link_flags());
    const std::string found = search(library, folders);
    if (path.empty()) path = found;
    if (path.empty()) refuse_missing(library);
    const bool linker_finds_it = !found.empty() && real_path(found) == real_path(path);
    add_file(library, path, linker_finds_it ? "-l" + library.text : "");
  }

  // With absolute folders, since the driver is asked elsewhere.
  Strings link_flags() const {
    Strings flags = settings_.texts("host_link_flags");
    for (size_t index = 0; index < flags.size(); ++index) {
      std::string& flag = flags[index];
      if (index > 0 && flags[index - 1] == "-L") flag = planner_.layout.absolute(flag);
      if (flag.size() > 2 && flag.starts_with("-L")) {
        flag = "-L" + planner_.layout.absolute(flag.substr(2));
      }
    }
    return flags;
  }

  void refuse_missing(const Value& library) const {
    const std::string& name = library.text;
    std::string hint = name.starts_with('/') ? "a path is relative to the file that holds it"
                                             : "install it, or add its folder to 'lib_dirs'";
    if (name.starts_with("lib")) hint = fmt::format("leave out 'lib': write '{}'", name.substr(3));
    if (std::ranges::count(planner_.project.targets, name, &Target::name) != 0) {
      hint = "a target of this project goes under 'deps'";
    }
    planner_.require(Problem{fmt::format("cannot find the library '{}'", name), hint},
                     library.where);
  }

  // `option` is how the linker finds it in a folder of its own.
  void add_file(const Value& value, const std::string& path, const std::string& option = {}) {
    if (!exists(path)) refuse_missing(value);
    const std::string spelled = is_inside(path, planner_.toolchain.hip.root) && !is_own(path)
                                    ? path
                                    : planner_.file(path, value.where);
    Library library{.words = {option.empty() ? spelled : option}, .origin = {&value}};
    if (is_made(planner_, path)) library.made_files = {spelled};
    if (object_type_of(path, FileType::other) == FileType::archive) {
      const HostParts prebuilt = plan_prebuilt(planner_, output_, path, value.where);
      if (!prebuilt.modules.empty()) return parts_.add(prebuilt);
      append(parts_.unseen_files, prebuilt.unseen_files);
    } else if (option.empty()) {
      const std::string folder = normal_path(parent_of(spelled));
      if (!is_loader_folder(folder)) library.folder = folder;
      // The output would name it by this path, and not look for it.
      if (may_lack_soname(path)) {
        library.words = {"-L" + folder, fmt::format("-l:{}", file_name_of(path))};
      }
    }
    parts_.add(std::move(library));
  }

  bool is_own(const std::string& path) const {
    return is_inside(path, planner_.project.source_dir) ||
           is_inside(path, planner_.project.build_dir);
  }

  // A link to a file of another name is the mark of a version, which spares reading a large file.
  bool may_lack_soname(const std::string& path) const {
    if (is_made(planner_, path)) return true;
    if (file_name_of(real_path(path)) != file_name_of(path)) return false;
    planner_.graph.watched.push_back(path);
    const LookLog::Scope unlogged(nullptr);
    return !has_soname(try_read_file(path).value_or(""));
  }

  Planner& planner_;
  const Output& output_;
  const Values& settings_;
  // Those that come before the linker's own.
  Strings folders_;
  HostParts parts_;
};

}  // namespace

HostParts plan_outside_libraries(Planner& planner, const Output& output,
                                 const std::vector<Value>& inherited_folders) {
  return LibraryFinder(planner, output, inherited_folders).find_all();
}

}  // namespace kgen
