#include "generator/pch/preprocessed.h"

#include <numeric>
#include <span>
#include <unordered_set>

#include "generator/pch/location.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

using Kind = Preprocessed::Kind;
using Line = Preprocessed::Line;

// `# 12 "file.h" 1 3`, where 1 enters the file, 2 returns to it and 3 makes it a system header.
struct LineMarker {
  Hash number = 0;
  std::string_view name;
  std::string_view flags;

  static std::optional<LineMarker> parse(std::string_view line) {
    const size_t open = line.starts_with("# ") ? line.find(" \"") : std::string_view::npos;
    const size_t close = line.rfind('"');
    if (open == std::string_view::npos || close < open + 2) return std::nullopt;
    const std::optional<long long> number = parse_integer(line.substr(2, open - 2));
    if (!number) return std::nullopt;
    return LineMarker{static_cast<Hash>(*number), line.substr(open + 2, close - open - 2),
                      line.substr(close + 1)};
  }
};

// Clang writes the name as a C string, with octal escapes.
std::string unescaped(std::string_view text) {
  std::string name;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '\\' && at + 1 < text.size();
    if (is_escape && std::isdigit(static_cast<unsigned char>(text[at + 1])) != 0) {
      name += static_cast<char>(std::stoi(std::string(text.substr(at + 1, 3)), nullptr, 8));
      at += 3;
    } else {
      name += text[is_escape ? ++at : at];
    }
  }
  return name;
}

// How the line changes the depth of the stack of diagnostic states.
int pushes(const Line& line) {
  if (line.kind != Kind::code || !line.text.starts_with("#pragma ")) return 0;
  return line.text.ends_with(" diagnostic push")  ? 1
         : line.text.ends_with(" diagnostic pop") ? -1
                                                  : 0;
}

bool pops_more_than_it_pushes(std::span<const Line> lines) {
  int depth = 0;
  return std::ranges::any_of(lines, [&](const Line& line) { return (depth += pushes(line)) < 0; });
}

class Digest {
 public:
  void add(const Line& line) {
    unordered_.push_back(line.hash);
    has_project_lines_ = has_project_lines_ || line.is_project();
    if (line.kind == Kind::macro) {
      const std::string_view name = line.macro_name();
      macros_.insert(name);
      if (line.is_project() || project_macros_.contains(name)) project_macros_[name] = line.hash;
    } else if (ordered_ != 0 || line.is_project()) {
      ordered_ = hash_of(line.text, ordered_ + line.hash) | 1U;
    }
  }

  bool has_project_lines() const { return has_project_lines_; }
  bool sets(std::string_view macro) const { return macros_.contains(macro); }

  Hash finish() {
    // A header such as <assert.h> is read as often as it is included.
    std::ranges::sort(unordered_);
    Hash hash =
        std::accumulate(unordered_.begin(), std::ranges::unique(unordered_).begin(), ordered_);
    for (const auto& [name, last] : project_macros_) hash = hash_of(name, hash + last);
    return hash;
  }

 private:
  std::vector<Hash> unordered_;
  // Of the code from the project's first line on.
  Hash ordered_ = 0;
  std::unordered_set<std::string_view> macros_;
  // The last line that set each.
  std::map<std::string_view, Hash> project_macros_;
  bool has_project_lines_ = false;
};

}  // namespace

std::string_view Line::macro_name() const {
  const std::string_view rest = text.substr(text.find(' ') + 1);
  return rest.substr(0, rest.find_first_of(" ("));
}

const Preprocessed::File* Preprocessed::file_named(std::string_view spelled, const Layout& layout) {
  const auto [entry, is_new] = files_.try_emplace(spelled);
  File& file = entry->second;
  if (!is_new) return &file;
  file.name = plain_spelling(unescaped(spelled));
  file.is_header = files_.size() > 1 && !spelled.starts_with('<');
  file.is_toolchain = file.is_header && layout.is_system_header(file.name);
  return &file;
}

Preprocessed::Preprocessed(std::string text, const Layout& layout) : text_(std::move(text)) {
  std::vector<const File*> open;
  Hash place = 0;
  bool is_system = false;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    if (const std::optional<LineMarker> marker = LineMarker::parse(line)) {
      const File* file = file_named(marker->name, layout);
      is_system = contains(marker->flags, "3");
      place = hash_of(file->name, is_system ? 1 : 0) + marker->number;
      if (open.empty() || contains(marker->flags, "1")) {
        lines_.push_back({Kind::enter, open.emplace_back(file)});
      } else if (contains(marker->flags, "2") && open.size() > 1) {
        lines_.push_back({Kind::leave, open.back()});
        open.pop_back();
      }
      continue;
    }
    if (!open.empty() && !trim(line).empty()) {
      const bool is_macro = line.starts_with("#define ") || line.starts_with("#undef ");
      lines_.push_back({is_macro ? Kind::macro : Kind::code, open.back(), is_system, line,
                        hash_of(line, place)});
    }
    ++place;
  }
}

std::set<std::string> Preprocessed::headers() const {
  std::set<std::string> names;
  for (const Line& line : lines_) {
    if (line.kind == Kind::enter && line.file->is_header) names.insert(line.file->name);
  }
  return names;
}

Strings Preprocessed::project_headers() const {
  Strings names;
  for (const Line& line : lines_) {
    if (line.kind == Kind::enter && line.is_project()) append_new(names, line.file->name);
  }
  return names;
}

bool Preprocessed::has_open_push() const {
  int depth = 0;
  for (const Line& line : lines_) {
    if (line.is_project()) depth = std::max(0, depth + pushes(line));
  }
  return depth > 0;
}

Hash Preprocessed::digest() const {
  Digest digest;
  for (const Line& line : lines_) {
    if (line.file->is_header && !line.text.empty()) digest.add(line);
  }
  return digest.finish();
}

std::optional<Hash> Preprocessed::digest_of_opening(const std::set<std::string>& headers,
                                                    const Strings& defined_before) const {
  Digest digest;
  std::set<std::string_view> unread(headers.begin(), headers.end());
  std::vector<std::string_view> early_macros(defined_before.begin(), defined_before.end());
  bool has_other_toolchain_code = false;
  // How many of `headers` are open.
  size_t depth = 0;
  std::span<const Line> rest = lines_;
  for (; !rest.empty() && (!unread.empty() || depth > 0); rest = rest.subspan(1)) {
    const Line& line = rest.front();
    if (line.kind == Kind::enter) {
      const bool is_wanted = headers.contains(line.file->name);
      if (!is_wanted && depth > 0) return std::nullopt;
      depth += is_wanted ? 1 : 0;
      unread.erase(line.file->name);
    } else if (line.kind == Kind::leave) {
      depth -= depth > 0 ? 1 : 0;
    } else if (depth > 0) {
      digest.add(line);
    } else if (line.file->is_toolchain) {
      has_other_toolchain_code = true;
    } else if (line.kind == Kind::code) {
      return std::nullopt;
    } else if (!line.file->name.starts_with('<')) {
      early_macros.push_back(line.macro_name());
    }
  }
  const auto is_set_again = [&](std::string_view name) { return digest.sets(name); };
  if (!unread.empty() || std::ranges::any_of(early_macros, is_set_again) ||
      (has_other_toolchain_code && digest.has_project_lines()) || pops_more_than_it_pushes(rest)) {
    return std::nullopt;
  }
  return digest.finish();
}

}  // namespace kgen
