#include <doctest/doctest.h>

#include "generator/ninja/syntax.h"
#include "rules/base/failure.h"

namespace kgen::ninja {

TEST_CASE("the writer spells every statement") {
  std::string text;
  Writer writer(text);
  writer.comment("one\n\ntwo");
  writer.variable("v", escape("  $x: "));
  writer.variable("empty", {});
  writer.newline();
  writer.pool("p.q", 2);
  writer.rule("r", {"cc $in"},
              {.description = {"CC $out"},
               .depfile = {"$out.d"},
               .generator = true,
               .pool = "p.q",
               .restat = true,
               .rspfile = {"$out.rsp"},
               .rspfile_content = {"$in"},
               .deps = "gcc"});
  writer.build(Strings{"a b", "c:d"}, "r", Strings{"$e"},
               {.implicit = Strings{"f"},
                .order_only = Strings{"g"},
                .variables = {{"k", {" l"}}},
                .implicit_outputs = Strings{"h"},
                .pool = "console",
                .dyndep = "g",
                .validations = Strings{"i"}});
  writer.include("x y");
  writer.subninja("$z");
  writer.default_(Strings{"a b", "c:d"});
  CHECK(text ==
        "# one\n#\n# two\nv = $  $$x: \n"
        R"(empty =

pool p.q
  depth = 2
rule r
  command = cc $in
  description = CC $out
  depfile = $out.d
  generator = 1
  pool = p.q
  restat = 1
  rspfile = $out.rsp
  rspfile_content = $in
  deps = gcc
build a$ b c$:d | h: r $$e | f || g |@ i
  pool = console
  dyndep = g
  k = $ l
include x$ y
subninja $$z
default a$ b c$:d
)");
}

TEST_CASE("a vertical bar's variable is defined before its first use, and after an include") {
  std::string text;
  Writer writer(text);
  writer.build(Strings{"a"}, "phony", Strings{"b|c"});
  writer.include("|");
  writer.default_(Strings{"b|c"});
  CHECK(text == R"(kgen_bar = |
build a: phony b${kgen_bar}c
include ${kgen_bar}
kgen_bar = |
default b${kgen_bar}c
)");
}

TEST_CASE("long lines break only at spaces that Ninja gives back") {
  std::string text;
  Writer writer(text, 16);
  writer.comment("a comment that needs an_extra_long_line here");
  writer.build(Strings{"out"}, "r", Strings{"a b c d e f", "g$", "h"});
  writer.variable("v", {"12345678      9"}, 1);
  CHECK(text == R"(# a comment that
# needs
# an_extra_long_line
# here
build out: r $
    a$ b$ c$ d$ e$ f $
    g$$ h
  v = $
      12345678      $
      9
)");
}

TEST_CASE("arguments are quoted only where the shell needs it") {
  CHECK(escape_arguments({"cc", "-DA=1", "a b", "", "it's", "$x", "~", "if"}).text ==
        R"(cc -DA=1 'a b' '' 'it'\''s' '$$x' '~' if)");
  CHECK(escape_arguments({"A=1", "b"}).text == "'A=1' b");
  CHECK(escape_arguments({"time"}).text == "'time'");
}

TEST_CASE("quoted arguments are split again") {
  CHECK(split_arguments(" a\t'b c'\n'' 'it'\\''s' '\\' \n") ==
        Strings{"a", "b c", "", "it's", "\\"});
  CHECK(split_arguments("\n").empty());
  CHECK_THROWS_AS(split_arguments("a 'b"), Failure);
}

TEST_CASE("what Ninja cannot express is refused by name") {
  CHECK_THROWS_WITH_AS(escape_path("a\tb"),
                       R"(Ninja cannot express the path "a\tb": it holds a tab)", Failure);
  CHECK_THROWS_AS(escape_path(""), Failure);
  CHECK_THROWS_AS(escape_path(join(Strings(61, "a"), "/")), Failure);
  std::string text;
  Writer writer(text);
  for (const char byte : {'\n', '\r', '\0'}) {
    const std::string bad{'a', byte};
    CHECK_THROWS_AS(escape(bad), Failure);
    CHECK_THROWS_AS(escape_path(bad), Failure);
    CHECK_THROWS_AS(escape_arguments({bad}), Failure);
    CHECK_THROWS_AS(writer.variable("v", {bad}), Failure);
  }
  CHECK_THROWS_AS(writer.variable("v", {"a$"}), Failure);
  CHECK_THROWS_AS(writer.variable("v", {"${a"}), Failure);
  CHECK_THROWS_AS(writer.variable("a b", {}), Failure);
  CHECK_THROWS_AS(writer.variable("kgen_bar", {}), Failure);
  CHECK_THROWS_AS(writer.pool("a/b", 1), Failure);
  CHECK_THROWS_AS(writer.pool("a", -1), Failure);
  CHECK_THROWS_AS(writer.rule("r", {}), Failure);
  CHECK_THROWS_AS(writer.rule("r", {"c"}, {.rspfile = {"f"}}), Failure);
  CHECK_THROWS_AS(writer.build({}, "r"), Failure);
  CHECK_THROWS_AS(writer.default_({}), Failure);
  CHECK(text.empty());
}

}  // namespace kgen::ninja
