#include "generator/actions/headers.h"

#include <cctype>
#include <set>

#include "generator/pch/leading_includes.h"
#include "generator/pch/location.h"
#include "generator/state/depfile.h"
#include "generator/state/header_folders.h"
#include "rules/system/failure.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

// Clang writes a backslash as a slash, so each slash of a path that does not exist is in doubt.
std::string restore_backslashes(const std::string& path, size_t from = 1) {
  const size_t slash = path.find('/', from);
  if (slash == std::string::npos) return is_file(path) ? path : "";
  if (is_folder(path.substr(0, slash))) {
    std::string found = restore_backslashes(path, slash + 1);
    if (!found.empty()) return found;
  }
  return restore_backslashes(path.substr(0, slash) + "\\" + path.substr(slash + 1), slash + 1);
}

bool has_file_directive(std::string_view text) {
  for (const std::string_view directive : {".incbin", ".include"}) {
    for (size_t at = 0; (at = text.find(directive, at)) != std::string_view::npos;
         at += directive.size()) {
      const bool follows_escape = at >= 2 && text[at - 2] == '\\';
      if (at == 0 || follows_escape ||
          std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0) {
        return true;
      }
    }
  }
  return false;
}

// Macros may put a name together with its directive, so every string and dotted word counts.
void collect_names(std::string_view text, std::set<std::string>& names) {
  constexpr size_t longest_path = 4096;
  for (const std::string& line : split(text, "\n")) {
    if (line.size() > longest_path || trim(line).starts_with("#include")) continue;
    for (std::string& piece : split(line, "\"")) {
      if (piece.ends_with('\\')) piece.pop_back();
      for (const std::string& word : split(piece, " \t\r,()=")) {
        if (word.find('.', 1) != std::string::npos) names.insert(word);
      }
      if (contains(line, "\"")) names.insert(std::move(piece));
    }
  }
}

// A precompiled header does not pass on the files that `__has_include` found while it was built.
void note_precompiled_reads(StepRun& step, const std::string& precompiled) {
  const std::optional<Record> record =
      precompiled.empty() ? std::nullopt : Record::load(step.layout, precompiled);
  if (!record) return;
  for (const FileUse& file : record->files) step.note_read(file.path);
  for (const FileUse& file : record->made) {
    if (file.path.starts_with(step.layout.in_state("pch/"))) {
      note_precompiled_reads(step, file.path);
    } else {
      step.note_read(file.path);
    }
  }
}

}  // namespace

Strings header_list_flags(const std::string& depfile) {
  return {"-Xclang", "-dependency-file", "-Xclang", depfile,   "-Xclang",
          "-MT",     "-Xclang",          "output",  "-Xclang", "-sys-header-deps"};
}

void note_headers(StepRun& step, const std::string& depfile) {
  const std::optional<std::string> text = try_read_file(depfile);
  if (!text) {
    throw Failure("the compiler listed no headers, so kgen could not notice their edits",
                  "a wrapper around clang must pass all arguments on");
  }
  for (std::string path : parse_depfile(*text)) {
    if (path.starts_with(own_folder)) path.erase(0, own_folder.size());
    const std::string restored = is_file(path) ? "" : restore_backslashes(path);
    step.note_read(restored.empty() ? path : restored);
  }
  note_precompiled_reads(step, step.record.precompiled);
  step.record.include_dirs = header_folders_of(step.command);
  step.record.include_dirs.emplace_back(
      parent_of(join_path("./", step.inputs.empty() ? "" : step.inputs[0])));
}

void note_assembler_files(StepRun& step) {
  Strings texts;
  for (const std::string& path : step.project_reads()) {
    texts.push_back(try_read_file(path).value_or(""));
  }
  if (std::ranges::none_of(texts, has_file_directive)) return;

  Strings folders = SearchPath::of(step.command).project;
  append(step.record.include_dirs, folders);
  folders.emplace_back(".");
  texts.push_back(join(step.command, "\n"));
  std::set<std::string> tried;
  while (!texts.empty()) {
    std::set<std::string> names;
    collect_names(texts.back(), names);
    texts.pop_back();
    for (const std::string& name : names) {
      if (name.empty() || name == step.command[0] || !tried.insert(name).second) continue;
      for (const std::string& folder : folders) {
        const std::string path =
            is_file(join_path(folder, name)) ? step.note_read(join_path(folder, name)) : "";
        if (path.empty()) continue;
        if (step.output.ends_with(".bc")) step.record.assembler_files.push_back(path);
        std::string text = read_file(path);
        if (!contains(text, std::string_view("\0", 1))) texts.push_back(std::move(text));
      }
    }
  }
}

}  // namespace kgen
