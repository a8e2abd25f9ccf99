#include "generator/adopt/target_names.h"

#include "rules/base/paths.h"

namespace kgen {
namespace {

// `libgemm.so.1` is `gemm`.
std::string_view without_decoration(std::string_view file) {
  if (file.starts_with("lib") && contains(file, ".")) file.remove_prefix(3);
  return file.substr(0, file.find('.'));
}

}  // namespace

std::string_view TargetNames::written_name(const std::string& object) {
  for (std::string_view folder = parent_of(object); !folder.empty() && folder != "/";
       folder = parent_of(folder)) {
    const std::string_view name = file_name_of(folder);
    // CMake's and Meson's folders of objects.
    if (name.ends_with(".dir") && parent_of(folder).ends_with("CMakeFiles")) return stem_of(name);
    if (name.ends_with(".p")) return without_decoration(stem_of(name));
  }
  if (readers_.empty()) {
    for (const ninja::Edge& edge : manifest_.edges) {
      if (edge.rule == nullptr || edge.outputs.empty()) continue;
      for (const std::string& input : edge.inputs) readers_.emplace(input, &edge);
    }
  }
  const auto reader = readers_.find(object);
  return reader != readers_.end() ? without_decoration(file_name_of(reader->second->outputs[0]))
                                  : "";
}

std::string TargetNames::of(const std::string& object) {
  std::string name(written_name(object));
  std::ranges::replace_if(
      name, [](char letter) { return !is_word_letter(letter) && !contains(".+-", {&letter, 1}); },
      '_');
  return name.empty() || name.starts_with('.') ? "objects" : name;
}

}  // namespace kgen
