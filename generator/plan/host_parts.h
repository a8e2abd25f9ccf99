// What a host target passes to those that link it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "generator/graph/graph.h"
#include "rules/tools/rdc_object.h"

namespace kgen {

// Bitcode that a dependent links in.
struct Module {
  std::string path;
  // 0 for `none`.
  int code_object_version = 0;
  const Target* target = nullptr;
  // The same before optimisation, for `pipeline: merged`; empty when there is no such.
  std::string raw_path;
  // Assembly is never bitcode.
  FileType type = FileType::bitcode;

  bool operator==(const Module& other) const { return path == other.path; }
};

// A host object, or an archive of them.
struct HostFile {
  std::string path;
  FileType type = FileType::host_object;

  bool operator==(const HostFile&) const = default;
};

// What a link names after its objects.
struct Library {
  // A path, `-lNAME`, or a flag that pkg-config has put among its libraries.
  Strings words;
  Origin origin;
  // The files that the build must make before the link, and before the program can start.
  Strings made_files;
  // For a shared library that the loader would not find by itself: its folder, as commands spell
  // it, and for one of the project that is installed, its folder under the prefix.
  std::string folder;
  std::optional<std::string> installed_folder;
  // It has come through a shared library, and is linked only if it is called.
  bool is_indirect = false;
};

// A host target's contents, with those of its dependencies.
struct HostParts {
  std::vector<HostFile> objects;
  // Under `rdc`, the device code that `objects` still need linked and registered.
  std::map<const Arch*, std::vector<Module>> modules;
  // Those of `objects` that `modules` belong to.
  Strings rdc_objects;
  // For `kgen verify`: the same from one call each, or "" for one that no single call gives.
  Strings single_calls;
  // Objects and archives that the build makes with a command, taken for host code alone.
  Strings unseen_files;
  Flags link_flags;
  // Each before those that it needs.
  std::vector<Library> libraries;
  std::vector<Value> library_folders;
  bool has_device_code = false;

  void add(const HostParts& more);
  void add(Library library);
};

// By path, so that each file is read once. The images hold no bitcode.
using PrebuiltFiles = std::map<std::string, RdcCode>;

Strings paths_of(const std::vector<HostFile>& files);

}  // namespace kgen
