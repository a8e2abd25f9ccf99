#include "generator/build_dir/depfile.h"

#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

const std::vector<std::pair<std::string, Strings>>& samples() {
  static const std::vector<std::pair<std::string, Strings>> all{
      {"out: a b\n", {"a", "b"}},
      {"out:\ta\t\tb", {"a", "b"}},
      {"out\t: a\n", {"a"}},
      {"out: \\\n\ta \\\r\n\tb\r\n", {"a", "b"}},
      {"out: a\\\n b\n", {"a", "b"}},
      {"out: a\nout: b\n\na:\nb:\n", {"a", "b"}},
      {"out: a\\ b c\\#d e$$f g\\:h i:j\n", {"a b", "c#d", "e$f", "g:h", "i:j"}},
      {"out: a\\\\\\ b c\\\\ d e\\f\n", {"a\\ b", "c\\\\", "d", "e\\f"}},
      {"out:\n", {}}};
  return all;
}

TEST_CASE("a command's depfile names the inputs that Ninja takes from it") {
  for (const auto& [text, inputs] : samples()) {
    CAPTURE(text);
    CHECK(parse_depfile(text, Tabs::separate) == inputs);
    CHECK(has_depfile_rule(text));

    const Folder folder;
    folder.write("out.d", text);
    folder.write("build.ninja",
                 "rule r\n  command = touch out\n  depfile = out.d\n  deps = gcc\nbuild out: r\n");
    folder.must({"ninja"});
    Strings logged = starting_with(split(folder.must({"ninja", "-t", "deps"}), "\n"), "    ");
    for (std::string& line : logged) line.erase(0, 4);
    CHECK(logged == inputs);
  }
}

TEST_CASE("a name keeps the characters that Ninja would cut it at") {
  CHECK(parse_depfile("out: a;b c*d\n", Tabs::separate) == Strings{"a;b", "c*d"});
  CHECK(parse_depfile("out: a\tb\n") == Strings{"a\tb"});
}

TEST_CASE("a list of names is no rule") {
  CHECK_FALSE(has_depfile_rule("a.h b.h\n"));
  CHECK_FALSE(has_depfile_rule("out:a.h\n"));
}

}  // namespace
}  // namespace kgen::test
