// Writes the C table of an `embed` target; docs/embed.md describes what it declares.
#pragma once

#include <string>
#include <vector>

namespace kgen {

struct EmbeddedFile {
  // For look-up, such as `gfx90a/k.hsaco`.
  std::string name;
  // The name of the target that made it.
  std::string target;
  // "" for a file without one, such as a bundle.
  std::string target_id;
  std::string path;
};

struct EmbedSpec {
  std::string symbol;
  // May be `a::b`; "" for none.
  std::string cpp_namespace;
  bool header_only = false;
  // Also declare each array without the symbol in front.
  bool bare_names = false;
  // As the source includes it.
  std::string header_name;
  std::vector<EmbeddedFile> files;
};

// Throws the Failure that writing would for a name that C cannot take, or for a generic target
// whose chips are unknown. Reads no file.
void check_embed_spec(const EmbedSpec& spec);

// Both leave an equal file untouched, so their step needs `restat`.
// Reads the files only when `header_only`, so that the header does not change with their content.
void write_embed_header(const EmbedSpec& spec, const std::string& path);
// For a table that is not `header_only`.
void write_embed_source(const EmbedSpec& spec, const std::string& path);

}  // namespace kgen
