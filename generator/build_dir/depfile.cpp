#include "generator/build_dir/depfile.h"

#include <cctype>

#include "generator/build_dir/adopted_paths.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

class DepfileReader {
 public:
  DepfileReader(std::string_view text, Tabs tabs) : rest_(text) {
    while (!rest_.empty()) {
      const char letter = rest_[0];
      if (letter == '\\') {
        read_backslashes();
        continue;
      }
      rest_.remove_prefix(rest_.starts_with("$$") ? 2 : 1);
      if (letter == ' ' || letter == '\r' || letter == '\n' ||
          (letter == '\t' && tabs == Tabs::separate)) {
        end_word();
        is_after_colon_ = is_after_colon_ && letter != '\n';
      } else {
        word_ += letter;
      }
    }
    end_word();
  }

  Strings inputs;
  bool has_rule = false;

 private:
  void read_backslashes() {
    const size_t count = std::min(rest_.find_first_not_of('\\'), rest_.size());
    rest_.remove_prefix(count);
    const bool is_odd = count % 2 == 1;
    if (is_odd && (rest_.starts_with('\n') || rest_.starts_with("\r\n"))) {
      word_.append(count - 1, '\\');
      end_word();
      return rest_.remove_prefix(rest_.find('\n') + 1);
    }
    const bool escapes_colon = rest_.starts_with(':') && !trim(rest_.substr(1, 1)).empty();
    const bool escapes_blank = is_odd && rest_.starts_with(' ');
    if (!escapes_blank && !escapes_colon && !rest_.starts_with('#')) {
      word_.append(count, '\\');
      return;
    }
    word_.append(escapes_blank ? count / 2 : count - 1, '\\').push_back(rest_[0]);
    rest_.remove_prefix(1);
  }

  void end_word() {
    if (is_after_colon_ && !word_.empty()) inputs.push_back(word_);
    is_after_colon_ = is_after_colon_ || word_.ends_with(':');
    has_rule = has_rule || is_after_colon_;
    word_.clear();
  }

  std::string_view rest_;
  std::string word_;
  bool is_after_colon_ = false;
};

}  // namespace

Strings parse_depfile(std::string_view text, Tabs tabs) { return DepfileReader(text, tabs).inputs; }

bool has_depfile_rule(std::string_view text) {
  return DepfileReader(text, Tabs::separate).has_rule;
}

bool fits_depfile(std::string_view path) {
  return std::ranges::all_of(path, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter >= 0x80 ||
           std::string_view("/._-+=@,~ ").find(static_cast<char>(letter)) != std::string_view::npos;
  });
}

DepfileWriter::DepfileWriter(const Layout& layout, std::string_view target)
    : layout_(layout), text_(replace_all(target, " ", "\\ ") + ":") {}

void DepfileWriter::add_word(std::string_view path) {
  text_.append(" ").append(contains(path, " ") ? replace_all(path, " ", "\\ ") : path);
}

void DepfileWriter::add_link(const std::string& path) {
  const std::string link = layout_.in_state(state::links, to_hex(hash_of(path)));
  link_to(layout_.absolute(path), layout_.absolute(link));
  add_word(link);
}

void DepfileWriter::add(const std::string& path) {
  // Ninja folds "/" to an empty name.
  if (fits_depfile(path) && path != "/") return add_word(path);
  add_link(path);
}

void DepfileWriter::add_unaliased(const std::string& path) {
  if (contains(path, "/") || path == "." || path == "..") return add(path);
  // The other build may generate it, and Ninja must see that through its own name.
  if (is_adopted(layout_.build_dir)) return add(path);
  add_link(path);
}

void DepfileWriter::keep_dirty() { add_word(layout_.in_state(state::changed_during_step)); }

}  // namespace kgen
