#include "generator/plan/host_parts.h"

namespace kgen {

void HostParts::add(const HostParts& more) {
  for (const HostFile& object : more.objects) append_new(objects, object);
  for (const std::string& object : more.rdc_objects) append_new(rdc_objects, object);
  for (const std::string& object : more.single_calls) append_new(single_calls, object);
  for (const std::string& file : more.unseen_files) append_new(unseen_files, file);
  for (const auto& [arch, others] : more.modules) {
    for (const Module& module : others) append_new(modules[arch], module);
  }
  if (std::ranges::search(link_flags.words(), more.link_flags.words()).empty()) {
    link_flags.add(more.link_flags);
  }
  for (const Library& library : more.libraries) add(library);
  for (const Value& folder : more.library_folders) {
    if (std::ranges::count(library_folders, folder.text, &Value::text) == 0) {
      library_folders.push_back(folder);
    }
  }
  has_device_code = has_device_code || more.has_device_code;
}

// A repeated library moves to the end, since GNU ld searches an archive only where it stands.
void HostParts::add(Library library) {
  const auto known = std::ranges::find(libraries, library.words, &Library::words);
  if (known != libraries.end()) {
    library.is_indirect = library.is_indirect && known->is_indirect;
    libraries.erase(known);
  }
  libraries.push_back(std::move(library));
}

Strings paths_of(const std::vector<HostFile>& files) {
  Strings paths;
  for (const HostFile& file : files) paths.push_back(file.path);
  return paths;
}

}  // namespace kgen
