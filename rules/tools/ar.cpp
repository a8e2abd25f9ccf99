#include "rules/tools/ar.h"

#include <ar.h>
#include <fmt/format.h>

#include <cstddef>

#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

constexpr std::string_view thin_magic = "!<thin>\n";

// A thin archive names each member by an offset into its table of long names.
std::string thin_member_path(const std::string& archive, std::string_view name,
                             std::string_view long_names) {
  if (const std::optional<long long> offset = parse_integer(name.substr(1))) {
    name = long_names.substr(std::min(static_cast<size_t>(*offset), long_names.size()));
    name = name.substr(0, name.find('\n'));
  }
  return join_path(parent_of(archive), name.substr(0, name.rfind('/')));
}

}  // namespace

bool is_thin_archive(std::string_view bytes) { return bytes.starts_with(thin_magic); }

bool is_archive(std::string_view bytes) {
  return bytes.starts_with(ARMAG) || is_thin_archive(bytes);
}

FileType object_type_of(const std::string& path, FileType object) {
  const std::string start = read_start(path);
  const bool is_named_so = extension_of(path) == extension_for(FileType::archive);
  return (start.empty() ? is_named_so : is_archive(start)) ? FileType::archive : object;
}

std::vector<ObjectBytes> objects_in(const std::string& path) {
  const std::string bytes = read_file(path);
  if (!is_archive(bytes)) return {{path, bytes}};
  std::vector<ObjectBytes> members;
  std::string_view long_names;
  for (size_t at = SARMAG; at < bytes.size(); at += at % 2) {
    const std::string_view header = std::string_view(bytes).substr(at, sizeof(ar_hdr));
    const std::optional<long long> size =
        header.size() == sizeof(ar_hdr)
            ? parse_integer(trim(header.substr(offsetof(ar_hdr, ar_size), sizeof ar_hdr::ar_size)))
            : std::nullopt;
    if (!size || *size < 0) {
      throw Failure(fmt::format("the archive '{}' is damaged", path), "build or install it again");
    }
    at += sizeof(ar_hdr);
    const std::string_view name = trim(header.substr(0, sizeof ar_hdr::ar_name));
    const bool is_table = name == "/" || name == "//" || name == "/SYM64/";
    if (!is_table && is_thin_archive(bytes)) {
      const std::string file = thin_member_path(path, name, long_names);
      members.push_back({file, read_file(file)});
      continue;
    }
    const std::string_view content = std::string_view(bytes).substr(at, static_cast<size_t>(*size));
    if (name == "//") long_names = content;
    if (!is_table) members.push_back({path, std::string(content)});
    at += content.size();
  }
  return members;
}

}  // namespace kgen
