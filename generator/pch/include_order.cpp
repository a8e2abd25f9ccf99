#include "generator/pch/include_order.h"

namespace kgen {
namespace {

constexpr std::string_view standard_headers =
    "<algorithm><any><array><assert.h><atomic><bit><bitset><cassert><cctype><cerrno><cfloat>"
    "<charconv><chrono><cinttypes><climits><cmath><complex><concepts><condition_variable><cstdarg>"
    "<cstddef><cstdint><cstdio><cstdlib><cstring><ctime><ctype.h><deque><errno.h><exception>"
    "<filesystem><float.h><format><forward_list><fstream><functional><future><initializer_list>"
    "<inttypes.h><iomanip><ios><iosfwd><iostream><istream><iterator><limits><limits.h><list><"
    "locale>"
    "<map><math.h><memory><mutex><new><numbers><numeric><optional><ostream><queue><random><ranges>"
    "<ratio><regex><set><span><sstream><stack><stdarg.h><stdbool.h><stddef.h><stdexcept><stdint.h>"
    "<stdio.h><stdlib.h><string><string.h><string_view><system_error><thread><time.h><tuple>"
    "<type_traits><typeinfo><unordered_map><unordered_set><utility><valarray><variant><vector>";

bool is_rocm_header(const std::string& header) {
  return header.starts_with("<hip") || header.starts_with("<roc") || header.starts_with("<thrust/");
}

bool starts(const Strings& start, const Strings& whole) {
  return std::ranges::mismatch(start, whole).in1 == start.end();
}

}  // namespace

IncludeOrder::IncludeOrder(const Strings& headers) {
  for (const std::string& header : headers) {
    // Only after HIP's runtime does <cstring> bring the device's memcpy into namespace std.
    const bool keeps_place =
        is_rocm_header(header) || (header == "<cstring>" && !has(rocm, "<hip/hip_runtime.h>"));
    if (rest.empty() && keeps_place) {
      rocm.push_back(header);
    } else if (rest.empty() && header.starts_with('<') && contains(standard_headers, header)) {
      standard.insert(header);
    } else {
      rest.push_back(header);
    }
  }
  // rocPRIM opens by including the runtime, so listing that later is the same as listing it first.
  if (starts({"<rocprim/rocprim.hpp>", "<hip/hip_runtime.h>"}, rocm))
    std::reverse(rocm.begin(), rocm.begin() + 2);
}

bool IncludeOrder::can_precede(const IncludeOrder& source) const {
  if (!rest.empty()) {
    return rocm == source.rocm && standard == source.standard && starts(rest, source.rest);
  }
  return starts(rocm, source.rocm) && std::ranges::includes(source.standard, standard);
}

bool IncludeOrder::is_runtime_only() const {
  return rest.empty() && std::ranges::all_of(rocm, [](const std::string& header) {
           return header == "<hip/hip_runtime.h>" || header == "<cstring>";
         });
}

}  // namespace kgen
