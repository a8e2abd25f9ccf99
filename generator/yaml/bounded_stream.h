// Hands a file's text to yaml-cpp in a way that keeps its errors visible and its memory small.
#pragma once

#include <cstdint>
#include <streambuf>
#include <string>
#include <string_view>

namespace kgen {

class BoundedStream : public std::streambuf {
 public:
  // Thrown through the parser when it reads past `limits::lookahead_bytes` without progress.
  struct TooFarAhead : std::exception {};

  explicit BoundedStream(std::string_view text);

  // From the parser's position to the file's.
  std::uint32_t offset_of(int position) const;
  void note_progress() { ahead_ = 0; }

 private:
  int_type underflow() override;

  std::string text_;
  std::ptrdiff_t file_size_;
  std::ptrdiff_t shift_ = 0;
  size_t ahead_ = 0;
  bool in_margin_ = true;
  bool in_comment_ = false;
};

}  // namespace kgen
