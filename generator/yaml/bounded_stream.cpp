#include "generator/yaml/bounded_stream.h"

#include <algorithm>

#include "generator/yaml/limits.h"
#include "generator/yaml/words.h"

namespace kgen {
namespace {

// yaml-cpp takes a tab on an otherwise empty line for indentation.
void blank_lone_tabs(std::string& text) {
  for (size_t at = 0; (at = text.find('\t', at)) != std::string::npos;) {
    const size_t end = text.find_first_not_of(" \t", at);
    const size_t before = text.find_last_not_of(" \t", at);
    if (text[end] == '\n' && (before == std::string::npos || text[before] == '\n')) {
      std::fill(&text[at], &text[end], ' ');
    }
    at = end;
  }
}

}  // namespace

BoundedStream::BoundedStream(std::string_view text) : file_size_(std::ssize(text)) {
  // A brace that starts a line could be a key, and yaml-cpp would hold every token of a JSON file
  // until it knew. After a document marker it cannot be.
  const size_t first = skip_blanks(text, 0);
  if (text.substr(first).starts_with('{')) {
    text_ = "--- ";
    shift_ = static_cast<std::ptrdiff_t>(first) - std::ssize(text_);
    text.remove_prefix(first);
  }
  // Without an end marker, yaml-cpp lets an unclosed quote swallow the rest of the file.
  text_.append(text).append(text.ends_with('\n') ? "...\n" : "\n...\n");
  blank_lone_tabs(text_);
  setg(text_.data(), text_.data(), text_.data());
}

std::uint32_t BoundedStream::offset_of(int position) const {
  return static_cast<std::uint32_t>(std::clamp<std::ptrdiff_t>(position + shift_, 0, file_size_));
}

BoundedStream::int_type BoundedStream::underflow() {
  constexpr size_t block_size = 4096;
  const std::string_view block =
      std::string_view(text_).substr(static_cast<size_t>(gptr() - eback()), block_size);
  if (block.empty()) return traits_type::eof();
  if (ahead_ > limits::lookahead_bytes) throw TooFarAhead();
  // Lines of comment cost the parser no memory, however many there are.
  for (const char byte : block) {
    in_comment_ = byte != '\n' && (in_comment_ || (in_margin_ && byte == '#'));
    in_margin_ = byte == '\n' || (in_margin_ && byte == ' ');
    if (!in_comment_ && !in_margin_) ++ahead_;
  }
  setg(eback(), gptr(), gptr() + block.size());
  return traits_type::to_int_type(block[0]);
}

}  // namespace kgen
