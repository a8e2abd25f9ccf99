// Makes a header seem slow to parse.
#pragma once

#include <string>

namespace kgen::test {

// kgen estimates by statements, and the compiler skips these. `weight` is in its milliseconds.
inline std::string padding(size_t weight = 1000) {
  return "\n#if 0\n" + std::string(weight * 55, ';') + "\n#endif\n";
}

}  // namespace kgen::test
