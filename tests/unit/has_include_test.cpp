#include "generator/deps/probed_includes.h"

#include "tests/support/workspace.h"

namespace kgen {
namespace {

IncludeTests tests_in(std::string_view text, const IncludeTests& others = {}) {
  ProbedIncludes includes;
  includes.scan(text);
  return find_include_tests(includes.conditions_and_defines, others);
}

TEST_CASE("a header's name that is written out is found, also behind wrappers") {
  for (const char* text :
       {"#if __has_include(<a/b.h>)",
        "#elif defined(__has_include) && __has_include_next (<a/b.h>)",
        "#define a 1\n#if __has_include(<a/b.h>) // as __has_include goes",
        "#define USE __has_include(<a/b.h>)",
        "#ifndef __has_include\n#define __has_include(x) 0\n#if __has_include(<a/b.h>)",
        "#define OUTER(y) \\\n HAS(y)\n#define HAS(x) __has_include(x)\n#if OUTER(<a/b.h>)",
        "#define HAS(...) __has_include(__VA_ARGS__)\n#if defined HAS && HAS(<a/b.h>)",
        "#define HAS __has_include\n#if HAS(<a/b.h>)"}) {
    INFO(std::string(text));
    CHECK(tests_in(text).angled == Strings{"a/b.h"});
    CHECK_FALSE(tests_in(text).makes_up_names);
  }
  CHECK(tests_in("#if __has_embed(\"a b.bin\" limit(1))").quoted == Strings{"a b.bin"});
}

TEST_CASE("any way in which macros could form a header's name is seen") {
  for (const char* text :
       {"#if __has_include(NAME)", "#define HAS(x) __has_include(<a/x.h>)",
        "#define HAS(x) __has_include(#x)", "#define HAS(x, y) __has_include(x y)",
        "#define USE __has_include(<a##b.h>)", "#define USE __has_include(<a/CHIP.h>)",
        "#define HAS(x) __has_include(x)\n#if HAS(NAME)",
        "#define HAS __has_include\n#define b c\n#if HAS(<a/b.h>)",
        "#if APPLY(__has_include, x)"}) {
    INFO(std::string(text));
    CHECK(tests_in(text).makes_up_names);
  }
  const IncludeTests library = tests_in("#define HAS(x) __has_include(x)\n#if HAS(<a/b.h>)");
  CHECK_FALSE(tests_in("#if HAS(<c.h>)", library).makes_up_names);
  CHECK(tests_in("#if HAS(NAME)", library).makes_up_names);
  CHECK(tests_in("#define b c", library).makes_up_names);
}

}  // namespace
}  // namespace kgen
