#include "generator/adopt/adoption_record.h"

#include "generator/adopt/compiler_answers.h"
#include "generator/build_dir/adopted_paths.h"
#include "rules/base/process.h"
#include "rules/base/state_file.h"

namespace kgen {
namespace {

constexpr std::string_view record_mark = "kgen adoption 1";

}  // namespace

std::optional<AdoptionRecord> AdoptionRecord::load(const std::string& folder) {
  return decode_state<AdoptionRecord>(record_mark,
                                      try_read_file(state::adoption.in(folder)).value_or(""));
}

void AdoptionRecord::save(const std::string& folder) const {
  write_file(state::adoption.in(folder), encode_state(record_mark, *this));
}

Hash AdoptionRecord::present_origin(const std::string& folder) {
  return hash_of(Strings{own_program_path(), folder},
                 compiler_environment() + stamp_of(own_program_path()));
}

bool AdoptionRecord::holds(const std::string& folder) const {
  return origin == present_origin(folder) &&
         is_file(join_path(parent_of(folder), adopted_manifest(folder))) &&
         std::ranges::all_of(files,
                             [](const auto& file) { return stamp_of(file.first) == file.second; });
}

}  // namespace kgen
