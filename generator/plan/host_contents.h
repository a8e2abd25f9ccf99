// The objects of one host output, with their device code: what all host kinds have in common.
#pragma once

#include "generator/plan/planner.h"

namespace kgen {

enum class Packing : std::uint8_t {
  // The output takes every object.
  whole,
  // The same, and each stays a file by itself.
  members,
  // The linker picks what it needs from a static library.
  needed
};

struct HostContents {
  // What the output is made of.
  std::vector<HostFile> files;
  // Under `device_link: false`, the device code that `files` lack.
  std::vector<ArchFile> bitcode;
  // What dependents get.
  HostParts parts;
  std::vector<ArchFile> code_objects;
  // As in Artifact.
  std::string linked_across_sources;
};

HostContents plan_host_contents(Planner& planner, const Output& output, Packing packing);

// The step that writes `output` from the files of `contents`.
Step output_step(Planner& planner, const Output& output, Rule rule, const HostContents& contents);
// Offers a planned output to dependents.
Artifact& add_host_artifact(Planner& planner, const Output& output, HostContents contents);

}  // namespace kgen
