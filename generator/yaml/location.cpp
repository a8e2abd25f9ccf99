#include "generator/yaml/location.h"

#include <fmt/format.h>

#include <algorithm>

#include "generator/yaml/utf8.h"

namespace kgen {
namespace {

// Counting from 1.
size_t line_number(const SourceFile& file, std::uint32_t offset) {
  std::vector<std::uint32_t>& starts = file.line_starts;
  if (starts.empty()) {
    starts.push_back(0);
    for (size_t at = 0; (at = file.text.find('\n', at)) != std::string::npos;) {
      starts.push_back(static_cast<std::uint32_t>(++at));
    }
  }
  return static_cast<size_t>(std::ranges::upper_bound(starts, offset) - starts.begin());
}

}  // namespace

std::uint32_t Location::line_start() const {
  const size_t number = line_number(*file, offset);
  return file->line_starts[number - 1];
}

std::string_view Location::line() const {
  const std::string_view rest = std::string_view(file->text).substr(line_start());
  return rest.substr(0, rest.find('\n'));
}

std::string Location::text() const {
  if (file == nullptr) return {};
  const std::string_view before = line().substr(0, offset - line_start());
  const auto column = std::ssize(before) - std::ranges::count_if(before, continues_character) + 1;
  return fmt::format("{}:{}:{}", file->name, line_number(*file, offset), column);
}

}  // namespace kgen
