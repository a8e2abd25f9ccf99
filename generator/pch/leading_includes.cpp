#include "generator/pch/leading_includes.h"

#include <set>

#include <utility>
#include "generator/pch/facts.h"
#include "rules/base/files.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

bool names_a_file(std::string_view operand) {
  return operand.size() > 2 && ((operand.starts_with('<') && operand.ends_with('>')) ||
                                (operand.starts_with('"') && operand.ends_with('"')));
}

// The macro in `#ifdef NAME` or `#if defined(NAME)`; "" for any other line.
std::string macro_tested_in(const SourceLine& line) {
  const Strings words = split(line.text, " \t()");
  if (line.directive == "ifdef" && words.size() == 1) return words[0];
  return line.directive == "if" && words.size() == 2 && words[0] == "defined" ? words[1] : "";
}

// It becomes an argument of a step.
bool is_plain_text(const std::string& line) {
  return std::ranges::all_of(line, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

}  // namespace

Strings leading_operands(std::string_view text, const std::string& guard, const Strings& defined,
                         Defines defines) {
  LineReader reader(text);
  Strings operands;
  if (!guard.empty()) reader.next();
  if (!guard.empty() && defines == Defines::end) reader.next();
  while (const std::optional<SourceLine> line = reader.next()) {
    if (line->directive == "pragma" && line->text == "once") continue;
    if (line->directive.starts_with("if") && has(defined, macro_tested_in(*line))) continue;
    if (line->directive == "define" && defines == Defines::count) {
      operands.push_back("#define " + std::string(line->text));
      continue;
    }
    if (line->directive != "include" || !names_a_file(line->text)) break;
    operands.emplace_back(line->text);
  }
  while (!operands.empty() && is_define(operands.back())) operands.pop_back();
  return operands;
}

std::string name_in(std::string_view define) {
  define.remove_prefix(define.find(' ') + 1);
  return {define.begin(), std::ranges::find_if_not(define, is_word_letter)};
}

ScanFlags ScanFlags::of(const Strings& flags) {
  ScanFlags scan{.path = SearchPath::of(flags)};
  const auto undefines = [](const std::string& flag) { return flag.starts_with("-U"); };
  if (std::ranges::any_of(flags, undefines) || has(flags, "-include")) return scan;
  scan.defined = {"__HIP__", "__HIPCC__"};
  for (const std::string& flag : flags) {
    if (std::string name = defined_name(flag); !name.empty())
      scan.defined.push_back(std::move(name));
  }
  return scan;
}

bool is_for_toolchain(const std::string& name) {
  return name.starts_with('_') ||
         std::ranges::any_of(Strings{"HIP", "ROC", "CUDA", "AMD", "DEBUG", "PROF", "THRUST"},
                             [&](const std::string& part) { return contains(name, part); });
}

bool is_library_header(const std::string& header) {
  return contains(header, "/") && !header.starts_with("<hip/") && !header.starts_with("<sys/") &&
         !header.starts_with("<linux/");
}

TextSize TextSize::of(std::string_view text) {
  TextSize size{.bytes = text.size()};
  for (size_t at = 0; (at = text.find("template", at)) != std::string_view::npos; ++at) {
    ++size.templates;
  }
  constexpr std::string_view include = "#include ";
  for (size_t at = 0; (at = text.find(include, at)) != std::string_view::npos;) {
    at += include.size();
    const std::string header(text.substr(at, text.find_first_of(">\n", at) - at));
    size.includes_library =
        size.includes_library || (is_system_header(header) && is_library_header(header));
  }
  return size;
}

void TextSize::add(const TextSize& other) {
  bytes += other.bytes;
  templates += other.templates;
  includes_library = includes_library || other.includes_library;
}

std::string IncludeScanner::on_disk(const std::string& path) const {
  return folder_.empty() ? path : normal_path(join_path(folder_, path));
}

bool IncludeScanner::exists(const std::string& path) {
  const auto [entry, is_new] = existing_.emplace(path, false);
  if (is_new) entry->second = is_file(on_disk(path));
  return entry->second;
}

IncludeScanner::File& IncludeScanner::header_file(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(normal_path(path));
  File& file = entry->second;
  if (!is_new) return file;
  file.text = try_read_file(on_disk(path)).value_or("");
  file.size = TextSize::of(file.text);
  file.guard = include_guard(file.text);
  file.is_portable =
      !contains(file.text, "__BASE_FILE__") && !contains(file.text, "__INCLUDE_LEVEL__");
  LineReader reader(file.text);
  while (const std::optional<SourceLine> line = reader.next()) {
    file.statements += static_cast<size_t>(std::ranges::count(line->text, ';') +
                                           std::ranges::count(line->text, '{'));
    if (line->directive == "include" && names_a_file(line->text))
      file.includes.emplace_back(line->text);
  }
  return file;
}

std::string IncludeScanner::resolve(const std::string& operand, const std::string& includer,
                                    const SearchPath& path) {
  const Hash key =
      hash_of(path.project, hash_of(path.system, hash_of(parent_of(includer), hash_of(operand))));
  const auto [entry, is_new] = resolved_.try_emplace(key);
  if (is_new) entry->second = search(operand, includer, path);
  return entry->second;
}

std::string IncludeScanner::search(const std::string& operand, const std::string& includer,
                                   const SearchPath& path) {
  const std::string name = operand.substr(1, operand.size() - 2);
  const auto in = [&](std::string_view folder) {
    return name.starts_with('/') ? name : std::string(folder.empty() ? "." : folder) + "/" + name;
  };
  if (operand.starts_with('"') && exists(in(parent_of(includer)))) return in(parent_of(includer));
  for (const std::string& folder : path.project) {
    if (exists(in(folder))) return in(folder);
  }
  const auto is_toolchain_folder = [&](const std::string& folder) {
    return has(system_dirs_, folder) || has(system_dirs_, real_path(on_disk(folder)));
  };
  for (const std::string& folder : path.system) {
    if (!exists(in(folder))) continue;
    if (!is_toolchain_folder(folder)) return header_file(in(folder)).guard ? "<" + name + ">" : "";
  }
  // The C and C++ libraries promise that their headers can be included twice.
  const std::string_view extension = extension_of(name);
  const bool is_header = extension.empty() || extension == ".h" || extension == ".hpp";
  const bool is_found =
      std::ranges::any_of(system_dirs_, [&](const auto& folder) { return exists(in(folder)); });
  return is_header && is_found ? "<" + name + ">" : "";
}

std::string IncludeScanner::locate(const std::string& header, const SearchPath& path) {
  for (const Strings* folders : {&path.system, &std::as_const(system_dirs_)}) {
    for (const std::string& folder : *folders) {
      std::string file = join_path(folder, header.substr(1, header.size() - 2));
      if (exists(file)) return file;
    }
  }
  return {};
}

const HeaderClosure& IncludeScanner::closure(const std::string& header, const SearchPath& path) {
  const LookLog::Scope unlogged(nullptr);
  const auto [entry, is_new] =
      closures_.try_emplace(hash_of(path.project, hash_of(path.system, hash_of(header))));
  HeaderClosure& result = entry->second;
  if (!is_new) return result;
  std::set<std::string> seen{normal_path(header)};
  for (Strings pending{header}; !pending.empty();) {
    const std::string current = std::move(pending.back());
    pending.pop_back();
    const File& file = header_file(current);
    result.project_files.push_back(normal_path(current));
    result.size.add(file.size);
    result.is_portable = result.is_portable && file.is_portable;
    for (const std::string& operand : file.includes) {
      std::string found = resolve(operand, current, path);
      if (found.empty() || !seen.insert(normal_path(found)).second) continue;
      (is_system_header(found) ? result.system_headers : pending).push_back(std::move(found));
    }
  }
  return result;
}

bool IncludeScanner::mentions(const HeaderClosure& closure, const std::string& word) {
  return std::ranges::any_of(closure.project_files, [&](const std::string& path) {
    File& file = header_file(path);
    if (!contains(file.text, word)) return false;
    if (!file.words) collect_words(file.text, file.words.emplace());
    return file.words->contains(word);
  });
}

// Moved ahead of the headers that were including it, it must not see that they are absent.
bool IncludeScanner::can_precede(const std::string& header, const Strings& open,
                                 const SearchPath& path) {
  const HeaderClosure& reach = closure(header, path);
  return reach.is_portable && std::ranges::none_of(open, [&](const std::string& includer) {
           const std::string guard = header_file(includer).guard.value_or("");
           return has(reach.project_files, normal_path(includer)) ||
                  (!guard.empty() && mentions(reach, guard));
         });
}

bool IncludeScanner::may_read(const std::string& macro, std::span<const std::string> operands,
                              const std::string& includer, const SearchPath& path) {
  return is_for_toolchain(macro) || std::ranges::any_of(operands, [&](const std::string& operand) {
           const std::string header = is_define(operand) ? "" : resolve(operand, includer, path);
           if (header.empty()) return false;
           return is_system_header(header) ? is_library_header(header)
                                           : mentions(closure(header, path), macro);
         });
}

struct IncludeScanner::Collection {
  const ScanFlags& flags;
  Strings headers;
  // The project headers whose leading includes are being followed.
  Strings open;
  // Defines wait for the first header that may read them, so that the runtime's come before them.
  Strings waiting;
  // Without `..`, since a header is read once however it is spelled.
  std::set<std::string> added;

  void add(const std::string& header) {
    if (!is_system_header(header) || is_library_header(header))
      append(headers, std::exchange(waiting, {}));
    headers.push_back(header);
    added.insert(normal_path(header));
  }
};

void IncludeScanner::collect(const std::string& includer, const Strings& operands,
                             Collection& collection) {
  const SearchPath& path = collection.flags.path;
  for (size_t index = 0; index < operands.size(); ++index) {
    const std::string& operand = operands[index];
    if (is_define(operand)) {
      const std::string macro = name_in(operand);
      if (macro.empty()) return;
      if (is_plain_text(operand) &&
          may_read(macro, std::span(operands).subspan(index), includer, path)) {
        (is_for_toolchain(macro) ? collection.headers : collection.waiting).push_back(operand);
      }
      continue;
    }
    const std::string header = resolve(operand, includer, path);
    if (header.empty()) return;
    if (collection.added.contains(normal_path(header))) continue;
    if (!is_system_header(header)) {
      if (header.find_first_of("\"\\") != std::string::npos ||
          !can_precede(header, collection.open, path)) {
        return;
      }
      const File& file = header_file(header);
      collection.open.push_back(header);
      collect(header,
              leading_operands(file.text, file.guard.value_or(""), collection.flags.defined,
                               Defines::end),
              collection);
      collection.open.pop_back();
      if (!file.guard) return;
    }
    collection.add(header);
  }
}

SourceOpening IncludeScanner::opening(const std::string& source, const ScanFlags& flags) {
  // What a scan finds is only advice, so an edit of a source is no reason to generate again.
  const LookLog::Scope unlogged(nullptr);
  const SearchPath& path = flags.path;
  const std::string text = try_read_file(on_disk(source)).value_or("");
  const Strings operands = leading_operands(text, "", flags.defined, Defines::count);
  Collection collection{flags};
  collect(source, operands, collection);
  SourceOpening result{std::move(collection.headers), TextSize::of(text)};
  for (const std::string& operand : operands) {
    const std::string header = is_define(operand) ? "" : resolve(operand, source, path);
    if (!header.empty() && !is_system_header(header)) result.size.add(closure(header, path).size);
  }
  return result;
}

}  // namespace kgen
