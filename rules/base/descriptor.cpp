#include "rules/base/descriptor.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace kgen {
namespace {

// Calls `take` on each block until it declines one; returns whether the end was reached.
template <typename Take>
bool read_blocks(int number, Take take) {
  std::array<char, 65536> block;
  while (true) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(number, block.data(), block.size()));
    if (count <= 0) return count == 0;
    if (!take(std::string_view(block.data(), static_cast<size_t>(count)))) return false;
  }
}

}  // namespace

Descriptor::~Descriptor() {
  const int error = errno;
  if (number_ >= 0) close(number_);
  errno = error;
}

std::optional<std::string> Descriptor::read_all() const {
  std::string content;
  struct stat status{};
  if (fstat(number_, &status) == 0) content.reserve(static_cast<size_t>(status.st_size));
  const bool complete = read_blocks(number_, [&](std::string_view block) {
    content += block;
    return true;
  });
  if (!complete) return std::nullopt;
  return content;
}

bool Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(number_, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

bool Descriptor::holds(std::string_view bytes) const {
  const bool complete = read_blocks(number_, [&](std::string_view block) {
    if (!bytes.starts_with(block)) return false;
    bytes.remove_prefix(block.size());
    return true;
  });
  return complete && bytes.empty();
}

}  // namespace kgen
