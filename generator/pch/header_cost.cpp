#include "generator/pch/header_cost.h"

namespace kgen::header_cost {

int of_runtime_header(const std::string& header) {
  const std::string name = " " + header.substr(1, header.size() - 2) + " ";
  if (name == " hip/hip_runtime.h ") return 170;
  if (name.starts_with(" hip/")) return 30;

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

double of_text(size_t statements) { return static_cast<double>(statements) / 55; }

int of_code(const TextSize& size) {
  return static_cast<int>(std::min<size_t>(size.bytes / 100 + size.templates * 30, 400'000));
}

// It preprocesses them and parses them once more, and lists and calls a project's functions.
int of_witness(int cost, bool has_project_header) {
  return cost * (has_project_header ? 16 : 13) / 10;
}

bool is_worth_splitting(const TextSize& size) {
  return size.includes_library || size.bytes > 16'000 || size.templates > 5;
}

double of_precompiling(int cost, int sources, int overhead) {
  // An edit is a use too, and the fewer the sources, the likelier it is of this one.
  const double edits = 0.3 + std::min(1.0, 4.0 / sources);
  constexpr double writing = 0.25;
  return overhead + (1 + writing - edits) * cost;
}

}  // namespace kgen::header_cost
