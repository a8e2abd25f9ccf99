#include "generator/exec/assembler_reads.h"

#include <set>

#include "generator/deps/globs.h"
#include "generator/exec/tools.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/tools/header_folders.h"

namespace kgen {

namespace {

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

// Neighbouring string literals, as the compiler reads them.
std::string join_literals(std::string_view text) {
  std::string joined;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_quote = text[at] == '"' && !joined.ends_with('\\');
    const size_t next = is_quote ? text.find_first_not_of(" \t\n", at + 1) : at;
    if (is_quote && next < text.size() && text[next] == '"') {
      at = next;
    } else {
      joined += text[at];
    }
  }
  return joined;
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

// The preprocessor has put together what its macros spell in pieces.
std::string preprocessed_text(StepRun& step) {
  const std::string file = step.scratch(".expanded");
  run_locally(step, tool_command(step, {.output = file, .form = Strings{"-E", "-P", "-w"}}));
  std::string text;
  for (const std::string& line : split(join_literals(try_read_file(file).value_or("")), "\n")) {
    if (has_file_directive(line)) text += line + "\n";
  }
  return text;
}

// Each argument of an assembler macro in `name` becomes a `*`. "" when it has none.
std::string pattern_of(std::string_view name) {
  std::string pattern;
  for (size_t at = 0; at < name.size(); ++at) {
    pattern += name[at] == '\\' ? '*' : name[at];
    if (name[at] != '\\') continue;
    while (at + 1 < name.size() && is_word_letter(name[at + 1])) ++at;
    if (name.substr(at).starts_with("\\()")) at += 2;
  }
  while (contains(pattern, "**")) pattern = replace_all(pattern, "**", "*");
  // A whole name is among the words of the macro's call.
  return contains(name, "\\") && pattern != "*" ? pattern : "";
}

// The files in `folders` that the operand of a directive in an assembler macro could name.
Strings files_named_in_macros(std::string_view text, const Strings& folders, const Layout& layout) {
  Strings files;
  // In inline assembly, the quotes and the backslashes are escaped.
  const std::string plain = replace_all(replace_all(text, "\\\"", "\""), "\\\\", "\\");
  const Strings pieces = split(plain, "\"");
  for (size_t index = 1; index < pieces.size(); ++index) {
    const std::string_view before = trim(pieces[index - 1]);
    if (!before.ends_with(".incbin") && !before.ends_with(".include")) continue;
    const std::string pattern = pattern_of(pieces[index]);
    for (const std::string& folder : pattern.empty() ? Strings() : folders) {
      append(files, expand_glob(layout.absolute(join_path(folder, pattern)), layout.build_dir));
    }
  }
  return files;
}

}  // namespace

void note_assembler_files(StepRun& step, bool is_preprocessed) {
  Strings texts;
  for (const std::string& path : step.project_reads()) {
    texts.push_back(try_read_file(path).value_or(""));
  }
  if (std::ranges::none_of(texts, has_file_directive)) return;

  Strings folders = SearchPath::of(step.command).project;
  append(step.include_dirs, folders);
  folders.emplace_back(".");
  texts.push_back(join(step.command, "\n"));
  if (is_preprocessed) texts.push_back(preprocessed_text(step));
  std::set<std::string> tried;
  while (!texts.empty()) {
    std::set<std::string> names;
    collect_names(texts.back(), names);
    Strings files = files_named_in_macros(texts.back(), folders, step.layout);
    texts.pop_back();
    for (const std::string& name : names) {
      if (name.empty() || name == step.command[0] || !tried.insert(name).second) continue;
      for (const std::string& folder : folders) files.push_back(join_path(folder, name));
    }
    for (const std::string& file : files) {
      const std::string path = is_file(file) ? step.note_read(file) : "";
      if (path.empty()) continue;
      if (step.context.makes == FileType::bitcode) step.record.assembler_files.push_back(path);
      std::string text = read_file(path);
      if (!contains(text, std::string_view("\0", 1))) texts.push_back(std::move(text));
    }
  }
}

}  // namespace kgen
