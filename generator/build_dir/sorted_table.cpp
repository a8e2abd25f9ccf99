#include "generator/build_dir/sorted_table.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rules/base/descriptor.h"

namespace kgen {
namespace {

std::optional<std::string> bisect(std::string_view lines, std::string_view start) {
  while (!lines.empty()) {
    const size_t end = std::min(lines.find('\n', lines.size() / 2), lines.size());
    const size_t first = lines.substr(0, end).rfind('\n') + 1;
    const std::string_view line = lines.substr(first, end - first);
    if (line.starts_with(start)) return std::string(line.substr(start.size()));
    lines = line < start ? lines.substr(std::min(end + 1, lines.size())) : lines.substr(0, first);
  }
  return std::nullopt;
}

}  // namespace

std::string sorted_table(Strings lines) {
  std::ranges::sort(lines);
  return join(lines, "\n");
}

std::optional<std::string> find_in_table(const std::string& path, const std::string& key) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const off_t end = file ? lseek(file.number(), 0, SEEK_END) : 0;
  if (end <= 0) return std::nullopt;
  const auto size = static_cast<size_t>(end);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (bytes == MAP_FAILED) return std::nullopt;
  std::optional<std::string> value = bisect({static_cast<const char*>(bytes), size}, key + "\t");
  munmap(bytes, size);
  return value;
}

}  // namespace kgen
