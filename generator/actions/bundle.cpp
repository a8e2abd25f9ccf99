// Runs the bundler, and holds a compressed bundle to the formats that the HIP runtime reads.
#include <fmt/format.h>

#include "generator/actions/action.h"
#include "generator/exec/tools.h"
#include "rules/base/failure.h"
#include "rules/tools/bundler.h"

namespace kgen {

void run_bundle(StepRun& step, const BundleSpec& spec) {
  const std::string newest = spec.newest_format == 0 ? "" : std::to_string(spec.newest_format);
  report_or_throw(step, run_locally(step, tool_command(step),
                                    {"COMPRESSED_BUNDLE_FORMAT_VERSION" +
                                     (newest.empty() ? "" : "=" + newest)}));
  const std::string bytes = read_file(step.temporary());
  if (const std::optional<int> format = compressed_format_of(bytes); format && !newest.empty()) {
    if (*format < oldest_readable_format || *format > spec.newest_format) {
      throw Failure(
          fmt::format("this bundler compresses in format {}, which the HIP runtime does not read",
                      *format),
          "remove 'compress', or use the LLVM that came with this ROCm");
    }
  }
  step.commit(bytes);
}

}  // namespace kgen
