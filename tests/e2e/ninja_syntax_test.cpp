// Real Ninja and the real shell read back whatever the writer accepts.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "generator/ninja/syntax.h"
#include "tests/support/folder.h"

namespace kgen::ninja {
namespace {

class RandomText {
 public:
  explicit RandomText(size_t seed) : engine_(seed) {}

  // Half of the bytes are ones that Ninja or the shell gives a meaning.
  std::string text() {
    constexpr std::string_view awkward = "    $$$::||'\"\\#=@{}~*;&\t";
    std::string text(engine_() % 12, ' ');
    for (char& byte : text) {
      byte =
          engine_() % 2 == 0 ? awkward[engine_() % awkward.size()] : static_cast<char>(engine_());
    }
    return text;
  }

  std::string argument() {
    std::string argument = text();
    while (!argument_problem(argument).empty()) argument = text();
    return argument;
  }

  // The name of a file that no other call gives.
  std::string path() {
    while (true) {
      std::string path = text();
      path += fmt::format("_{}_", count_++);
      path += text();
      if (path_problem(path).empty() && !contains(path, "/")) return path;
    }
  }

 private:
  std::mt19937_64 engine_;
  int count_ = 0;
};

std::string lines(const Strings& items) { return join(items, "\n") + "\n"; }

}  // namespace

TEST_CASE("ninja reads back any path and argument, at any width") {
  for (const size_t width : {0U, 1U, 9U, 24U, 78U}) {
    CAPTURE(width);
    RandomText random(width);
    const test::Folder folder;
    std::string child;
    Writer writer(child, width);
    writer.rule("print", {"printf '%s\\n' $arguments $in > $out && cat $rspfile > inputs"},
                {.rspfile = {"response"}, .rspfile_content = {"$in"}});
    writer.rule("keep", {"cat $rspfile > $out"},
                {.rspfile = {"response"}, .rspfile_content = {"<$value>"}});

    Strings sources(30);
    for (std::string& source : sources) folder.write(source = random.path(), "");
    std::vector<std::pair<std::string, std::string>> expected;
    Strings defaults;
    for (size_t step = 0; step < 10; ++step) {
      Strings arguments(30);
      for (std::string& argument : arguments) argument = random.argument();
      const Paths some = Paths(sources).subspan(3 * step, 3);
      const std::string printed = random.path();
      const std::string kept = random.path();
      const std::string value = join(arguments, " ");
      writer.comment(lines(arguments) + value);
      writer.build(Strings{printed}, "print", sources,
                   {.implicit = some.subspan(0, 1),
                    .order_only = some.subspan(1, 2),
                    .variables = {{"arguments", escape_arguments(arguments)}},
                    .validations = Strings{kept}});
      writer.build(Strings{kept}, "keep", {}, {.variables = {{"value", escape(value)}}});
      defaults.push_back(printed);
      expected.emplace_back(printed, lines(arguments) + lines(sources));
      expected.emplace_back(kept, "<" + value + ">");
    }
    writer.default_(defaults);

    const std::string child_name = random.path() + "|";
    const std::string included_name = random.path();
    std::string parent;
    Writer parent_writer(parent, width);
    parent_writer.include(included_name);
    parent_writer.subninja(child_name);
    folder.write(included_name, "kgen_bar = wrong\n");
    folder.write(child_name, child);
    folder.write("build.ninja", parent + "kgen_bar = wrong\n");

    folder.must({"ninja", "-j1"});
    for (const auto& [path, content] : expected) CHECK(folder.read(path) == content);
    CHECK(split_arguments(folder.read("inputs")) == sources);
    CHECK(folder.must({"ninja"}) == "ninja: no work to do.\n");
  }
}

}  // namespace kgen::ninja
