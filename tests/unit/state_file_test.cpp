#include "rules/base/state_file.h"

#include "generator/build_dir/layout.h"
#include "rules/base/packed_file.h"
#include "tests/support/workspace.h"

namespace kgen {
namespace {

struct SampleState {
  Strings paths;
  std::map<std::string, Hash> stamps;
  std::optional<bool> flag;
  std::array<int, 2> pair{};

  bool operator==(const SampleState&) const = default;
  void serialize(auto& members) { members(paths, stamps, flag, pair); }
};

template <typename Writer, typename Reader>
void check_format() {
  const SampleState sample{
      {"caf\xe9\xff", "", std::string("a\0\n", 3)}, {{"k", ~Hash{0}}}, false, {-1, 7}};
  const std::string bytes = encode<Writer>("sample 1", sample);
  CHECK((decode<Reader, SampleState>("sample 1", bytes) == sample));
  CHECK_FALSE((decode<Reader, SampleState>("sample 2", bytes).has_value()));
  for (size_t size = 0; size < bytes.size(); ++size) {
    CHECK_FALSE((decode<Reader, SampleState>("sample 1", bytes.substr(0, size)).has_value()));
    std::string damaged = bytes;
    damaged[size] = static_cast<char>(~damaged[size]);
    CHECK_NOTHROW((decode<Reader, SampleState>("sample 1", damaged)));
  }
}

TEST_CASE("a state file keeps any bytes, and one that is cut short or of another version is none") {
  check_format<StateWriter, StateReader>();
  check_format<PackedWriter, PackedReader>();
}

TEST_CASE("the layout of an older build folder is still read") {
  const test::Folder folder;
  folder.write(".kgen/layout", replace_all("/n|/n/b|/src|/usr/include", "|", std::string(1, '\0')));
  const Layout layout = Layout::load(folder.path());
  CHECK(layout.build_dir == "/n/b");
  CHECK(layout.system_dirs == Strings{"/usr/include"});
}

}  // namespace
}  // namespace kgen
