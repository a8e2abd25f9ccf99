#include "generator/project/description.h"

#include <fmt/format.h>

#include "generator/project/bounds.h"
#include "generator/yaml/node.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

// Messages name a file as the user would from the present folder.
std::string shown_name(const std::string& path) {
  const std::string relative = relative_path(path, real_path("."));
  return relative.starts_with("../../../") ? path : relative;
}

bool refers_to_targets(const Block& block) {
  const auto refers = [](const Value& value) {
    return value.key == "deps" || contains(value.text, "$(build_dir)");
  };
  return std::ranges::any_of(block.values.items, refers) ||
         std::ranges::any_of(block.children, refers_to_targets);
}

}  // namespace

std::string project_file_at(const std::string& path) {
  if (is_folder(path)) return join_path(real_path(path), "kgen.yaml");
  return join_path(real_path(join_path(parent_of(path), ".")), file_name_of(path));
}

void Description::load(const std::string& path, Diagnostics& diagnostics, const std::string* text) {
  if (text == nullptr && !status_of(path)) {
    throw Failure(fmt::format("there is no project file '{}'", shown_name(path)),
                  "name a kgen.yaml or its folder, or start one with 'kgen init'");
  }
  add_file(path,
           text != nullptr ? make_source_file(*text, shown_name(path))
                           : read_source_file(path, shown_name(path)),
           nullptr, diagnostics);
  if (reading_.lost_declaration) throw Reported();
  if (!reading_.lost_target) return;
  for (ProjectFile& file : files_) {
    std::erase_if(file.block.children, [](const Block& block) {
      return block.key == "targets" && refers_to_targets(block);
    });
  }
}

void Description::load_defaults(const std::string& path, Diagnostics& diagnostics) {
  const size_t place = files_.size();
  add_file(path, read_source_file(path, shown_name(path)), &root(), diagnostics);
  if (reading_.lost_declaration) throw Reported();
  files_[place].importer = nullptr;
  files_.front().importer = &files_[place];
}

std::string_view Description::folder_of(Location where) const {
  return parent_of(where.file != nullptr ? by_source_.at(where.file)->path : root().path);
}

void Description::add_file(const std::string& path, SourceFile source, const ProjectFile* importer,
                           Diagnostics& diagnostics) {
  ProjectFile& file = files_.emplace_back(ProjectFile{path, std::move(source), {}, importer});
  by_source_[&file.source] = &file;
  reading_.spend(file.source.text.size(), {&file.source, 0}, diagnostics);
  if (const std::optional<Node> tree = parse_yaml(file.source, diagnostics)) {
    file.block = read_block(*tree, importer != nullptr ? places::import : places::root, reading_,
                            diagnostics);
  } else {
    reading_.lost_declaration = true;
  }
  append(top_.items, file.block.values.items);
  for (const Value& import : file.block.values.each("imports")) {
    import_file(import, file, diagnostics);
  }
}

void Description::import_file(const Value& import, const ProjectFile& importer,
                              Diagnostics& diagnostics) {
  try {
    const std::string path = project_file_at(join_path(parent_of(importer.path), import.text));
    size_t depth = 0;
    for (const ProjectFile* file = &importer; file != nullptr; file = file->importer, ++depth) {
      if (file->path == path) {
        throw Failure(fmt::format("'{}' imports itself in a cycle", file->source.name),
                      "remove this import");
      }
    }
    if (std::ranges::find(files_, path, &ProjectFile::path) != files_.end()) return;
    if (depth > bounds::import_depth || files_.size() >= bounds::files) {
      diagnostics.fatal(import.where,
                        fmt::format("the imports pass the limit of {} files, {} deep",
                                    bounds::files, bounds::import_depth),
                        "merge some of the files");
    }
    add_file(path, read_source_file(path, shown_name(path)), &importer, diagnostics);
  } catch (const std::runtime_error& error) {
    const auto* failure = dynamic_cast<const Failure*>(&error);
    reading_.lost_declaration = true;
    diagnostics.error(import.where, error.what(),
                      failure != nullptr && !failure->hint.empty()
                          ? failure->hint
                          : "an import is relative to the file that holds it");
  }
}

}  // namespace kgen
