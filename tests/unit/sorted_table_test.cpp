#include "generator/build_dir/sorted_table.h"

#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

TEST_CASE("a table of any length gives each key its own line, and no other key any") {
  const Folder folder;
  const std::string path = folder.path("table");
  CHECK_FALSE(find_in_table(path, "k").has_value());
  Strings lines;
  for (size_t count = 0; count < 40; ++count) {
    folder.write("table", sorted_table(lines));
    for (size_t key = 0; key < 45; ++key) {
      CHECK(find_in_table(path, "k" + std::to_string(key)).value_or("none") ==
            (key < count ? std::string(key % 7, 'v') : "none"));
    }
    CHECK_FALSE(find_in_table(path, "k").has_value());
    lines.push_back("k" + std::to_string(count) + "\t" + std::string(count % 7, 'v'));
  }
}

}  // namespace
}  // namespace kgen::test
