#include "rules/base/compression.h"

#include <zstd.h>

#include <new>

namespace kgen {
namespace {

// Above this, the size in a frame's header is taken for damage.
constexpr unsigned long long largest_content = 1ULL << 33U;

bool is_frame(std::string_view bytes) {
  return ZSTD_getFrameContentSize(bytes.data(), bytes.size()) <= largest_content;
}

}  // namespace

std::string compressed(std::string_view bytes) {
  if (is_frame(bytes)) return std::string(bytes);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

std::string expanded(std::string bytes) {
  if (!is_frame(bytes)) return bytes;
  std::string content(ZSTD_getFrameContentSize(bytes.data(), bytes.size()), '\0');
  const size_t size = ZSTD_decompress(content.data(), content.size(), bytes.data(), bytes.size());
  if (size != content.size()) return bytes;
  return content;
}

}  // namespace kgen
