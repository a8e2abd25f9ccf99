#include "generator/build_dir/record.h"

#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/state_file.h"

namespace kgen {
namespace {

constexpr std::string_view record_mark = "kgen record 2";

}  // namespace

std::string records_folder(const Layout& layout) { return state::records.in(layout.build_dir); }

std::string record_name(std::string_view output) { return to_hex(hash_of(output)); }

std::string record_path(const Layout& layout, const std::string& output) {
  return join_path(records_folder(layout),
                   record_name(relative_path(layout.absolute(output), layout.build_dir)));
}

void Record::save(const Layout& layout) const {
  write_file(record_path(layout, output.path), encode_state(record_mark, *this));
}

std::optional<Record> Record::parse(std::string_view bytes) {
  return decode_state<Record>(record_mark, bytes);
}

std::optional<Record> Record::load(const Layout& layout, const std::string& output) {
  if (!layout.is_in_build(output)) return std::nullopt;
  const std::optional<std::string> bytes = try_read_file(record_path(layout, output));
  return bytes ? parse(*bytes) : std::nullopt;
}

}  // namespace kgen
