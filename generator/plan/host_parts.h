// What a host target passes to those that link it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "generator/graph/graph.h"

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

// A host target's contents, with those of its dependencies.
struct HostParts {
  Strings objects;
  // Under `rdc`, the device code that `objects` still need linked and registered.
  std::map<const Arch*, std::vector<Module>> modules;
  // Those of `objects` that `modules` belong to.
  Strings rdc_objects;
  // For `kgen verify`: the same from one call each, or "" for one that no single call gives.
  Strings single_calls;
  Flags link_flags;
  bool has_device_code = false;
};

// What is known of prebuilt host objects and archives.
struct PrebuiltFiles {};

}  // namespace kgen
