#include "generator/cli/saved_options.h"

#include <fmt/format.h>

#include "generator/cli/commands.h"
#include "generator/cli/session.h"
#include "rules/base/failure.h"
#include "rules/base/paths.h"
#include "rules/base/state_file.h"

namespace kgen {

namespace {
constexpr std::string_view options_mark = "kgen options 2";
}

std::string pack_options(const Strings& command) { return encode_state(options_mark, command); }

bool names_a_build(const Options& asked) {
  const std::string build_dir = existing_build_dir(asked);
  if (!is_file(state::layout.in(build_dir))) return false;
  // ./build may be another project's.
  return !asked.build_dir.empty() || !is_file("kgen.yaml") ||
         Layout::load_in_place(build_dir).source_dir == real_path(".");
}

Options saved_options(const Options& asked) {
  const Layout layout = Layout::load_in_place(existing_build_dir(asked));
  const std::optional<Strings> saved = decode_state<Strings>(
      options_mark, try_read_file(state::options.in(layout.build_dir)).value_or(""));
  if (!saved) {
    throw Failure(fmt::format("'{}' does not say how it was generated", layout.build_dir),
                  "run ninja there once, or kgen again");
  }
  Options options = parse_generation(*saved);
  // The command's paths are from Ninja's folder.
  options.project = join_path(layout.ninja_dir, options.project);
  for (std::string& folder : options.join) folder = join_path(layout.ninja_dir, folder);
  options.build_dir = layout.ninja_dir;
  if (layout.build_dir != layout.ninja_dir) {
    options.subninja = relative_path(layout.build_dir, layout.ninja_dir);
  }
  return options;
}

}  // namespace kgen
