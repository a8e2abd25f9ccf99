#include "generator/state/depfile.h"

#include <cctype>

#include "rules/system/files.h"
#include "rules/system/paths.h"

namespace kgen {

Strings parse_depfile(std::string_view text) {
  Strings paths;
  std::string word;
  bool after_colon = false;
  const auto end_word = [&] {
    if (after_colon && !word.empty()) paths.push_back(word);
    after_colon = after_colon || word.ends_with(':');
    word.clear();
  };
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (letter == '\\' && (next == '\n' || next == '\r')) {
      end_word();
      at = std::min(text.find('\n', at), text.size());
    } else if ((letter == '\\' && (next == ' ' || next == '#')) || (letter == '$' && next == '$')) {
      word += text[++at];
    } else if (letter == ' ' || letter == '\r' || letter == '\n') {
      end_word();
      if (letter == '\n') after_colon = false;
    } else {
      word += letter;
    }
  }
  end_word();
  return paths;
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
  const std::string link = layout_.in_state("links/" + to_hex(hash_of(path)));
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
  add_link(path);
}

void DepfileWriter::keep_dirty() { add_word(layout_.in_state("changed-during-the-step")); }

}  // namespace kgen
