// From bytes on disk to checked UTF-8.
#include "generator/yaml/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "generator/yaml/limits.h"
#include "generator/yaml/node.h"
#include "generator/yaml/utf8.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

void check_size(size_t size, const std::string& name) {
  if (size <= limits::file_bytes) return;
  throw Failure(fmt::format("'{}' is larger than the limit of {} MiB", name,
                            limits::file_bytes / limits::mebibyte),
                "split it with 'imports', or shorten it with 'matrix' and source patterns");
}

bool is_wide_encoding(std::string_view text) {
  return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
         std::ranges::count(text.substr(0, 4), '\0') >= 2;
}

}  // namespace

SourceFile read_source_file(const std::string& path, std::string name) {
  if (const std::optional<FileStatus> status = status_of(path)) {
    if (!status->is_regular) {
      throw Failure(fmt::format("cannot read '{}': it is {}", name,
                                status->is_folder ? "a folder" : "not a regular file"),
                    "name a YAML file");
    }
    check_size(static_cast<size_t>(status->size), name);
  }
  return make_source_file(read_file(path), std::move(name));
}

SourceFile make_source_file(std::string_view bytes, std::string name) {
  check_size(bytes.size(), name);
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  while (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  SourceFile file{.name = std::move(name)};
  file.text.reserve(bytes.size() + 1);
  for (size_t at = 0; (at = bytes.find('\r')) != std::string_view::npos;) {
    file.text.append(bytes.substr(0, at)).append("\n");
    bytes.remove_prefix(at + (bytes.substr(at).starts_with("\r\n") ? 2 : 1));
  }
  file.text += bytes;
  if (!file.text.ends_with('\n')) file.text += '\n';
  return file;
}

bool check_encoding(const SourceFile& file, Diagnostics& diagnostics) {
  const std::string_view text = file.text;
  if (is_wide_encoding(text)) {
    diagnostics.error({&file, 0}, "the file is in UTF-16 or UTF-32",
                      "save it as UTF-8, or convert it with 'iconv -f UTF-16 -t UTF-8'");
    return false;
  }
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] >= ' ' && text[at] <= '~') continue;
    const Character character = first_character(text.substr(at));
    const Location where{&file, static_cast<std::uint32_t>(at)};
    const std::uint32_t code = character.code;
    if (!character.valid) {
      diagnostics.error(where, fmt::format("the byte 0x{:02X} is not valid UTF-8", code),
                        "save the file as UTF-8");
      return false;
    }
    if (character.is_control()) {
      diagnostics.error(where, fmt::format("the file holds the control character U+{:04X}", code),
                        "delete it; an editor may show it as a box, or not at all");
      return false;
    }
    at += character.size - 1;
  }
  return true;
}

}  // namespace kgen
