#include "generator/pch/header_cost.h"

namespace kgen::header_cost {

int of_system_header(const std::string& header) {
  const std::string name = " " + header.substr(1, header.size() - 2) + " ";
  if (name == " hip/hip_runtime.h ") return 170;
  if (name.starts_with(" hip/")) return 30;
  if (is_library_header(header)) return library;
  // The wrapper has included these, or they are C's.
  if (contains(name, ".") ||
      contains(
          " algorithm array cassert cfloat climits cmath cstddef cstdint cstdio cstdlib "
          "chrono complex cstring ctime iostream limits new sstream stdexcept string thread tuple "
          "type_traits utility ",
          name)) {
    return 1;
  }
  return contains(" execution filesystem format future random ranges regex ", name) ? 100 : 25;
}

int of_project_text(size_t bytes) {
  return 1 + static_cast<int>(std::min<size_t>(bytes / 1000, 100'000));
}

int of_code(const TextSize& size) {
  return static_cast<int>(std::min<size_t>(size.bytes / 100 + size.templates * 30, 400'000));
}

// It parses them once more. A library's templates make that slower, and most of all where it calls
// each of a project's functions.
int of_witness(int cost, bool has_library, bool has_project_header) {
  if (!has_library) return cost;
  return has_project_header ? cost * 4 : cost * 17 / 10;
}

bool is_worth_splitting(const TextSize& size) {
  return size.includes_library || size.bytes > 16'000 || size.templates > 5;
}

bool pays(int cost, int uses, int sources, int overhead) {
  // An edit is a use too, and the fewer the sources, the likelier it is of this one.
  const double edits = 0.3 + std::min(1.0, 4.0 / sources);
  constexpr double writing = 0.25;
  return (uses - 1 + edits) * cost > overhead + writing * cost;
}

}  // namespace kgen::header_cost
