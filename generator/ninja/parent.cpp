#include "generator/ninja/parent.h"

#include "generator/ninja/syntax.h"
#include "rules/base/files.h"

namespace kgen {

std::string parent_instructions(const Layout& layout, const std::string& manifest) {
  const std::string list = layout.ninja_dir + "/.kgen-subninjas";
  Strings manifests = split(try_read_file(list).value_or(""), "\n");
  std::erase_if(manifests,
                [&](const std::string& path) { return !is_file(layout.absolute(path)); });
  append_new(manifests, manifest);
  write_if_changed(list, join(manifests, "\n") + "\n");

  std::string text =
      "The parent's build.ninja needs these lines, which cover every kgen project under it. If it\n"
      "already has an edge for build.ninja, add the last line's inputs to that edge instead.\n\n";
  ninja::Writer writer(text, 0);
  for (const std::string& path : manifests) writer.subninja(path);
  writer.build(Strings{"build.ninja"}, "phony", manifests);
  return text;
}

}  // namespace kgen
