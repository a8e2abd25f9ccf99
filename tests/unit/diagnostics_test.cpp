#include "generator/yaml/diagnostics.h"

#include <doctest/doctest.h>

#include "generator/yaml/limits.h"
#include "generator/yaml/node.h"

namespace kgen {
namespace {

// An error at the first `@` of `text`.
std::string shown(const std::string& text, bool colour = false) {
  const SourceFile file = make_source_file(text, "k.yaml");
  Diagnostics diagnostics;
  diagnostics.error({&file, static_cast<std::uint32_t>(file.text.find('@'))}, "bad", "fix");
  return diagnostics.render(colour);
}

}  // namespace

TEST_CASE("a diagnostic shows its place, line, caret and hint") {
  CHECK(shown("a: 1\nb: @x\n") == "k.yaml:2:4: error: bad\n  b: @x\n     ^\nhint: fix\n");
  CHECK(shown("@", true) ==
        "\x1b[1mk.yaml:1:1:\x1b[0m \x1b[1;31merror:\x1b[0m bad\n  @\n  \x1b[1;32m^\x1b[0m\n"
        "\x1b[1;32mhint:\x1b[0m fix\n");
}

TEST_CASE("the caret lines up under accents, wide characters and tabs") {
  CHECK(shown("é: @") == "k.yaml:1:4: error: bad\n  é: @\n     ^\nhint: fix\n");
  CHECK(shown("e\u0301: @") == "k.yaml:1:5: error: bad\n  e\u0301: @\n     ^\nhint: fix\n");
  CHECK(shown("核: @") == "k.yaml:1:4: error: bad\n  核: @\n      ^\nhint: fix\n");
  CHECK(shown("a:\t@") == "k.yaml:1:4: error: bad\n  a:    @\n        ^\nhint: fix\n");
}

TEST_CASE("control characters and stray bytes never reach the terminal") {
  CHECK(shown("\x1b\xff@") == "k.yaml:1:3: error: bad\n  \uFFFD\uFFFD@\n    ^\nhint: fix\n");
}

TEST_CASE("a long line is cut around the caret") {
  CHECK(shown(std::string(1000, 'a') + "@" + std::string(1000, 'b')) ==
        "k.yaml:1:1001: error: bad\n  ..." + std::string(60, 'a') + "@" + std::string(59, 'b') +
            "...\n" + std::string(65, ' ') + "^\nhint: fix\n");
  CHECK(shown("@" + std::string(118, 'a') + "éé") ==
        "k.yaml:1:1: error: bad\n  @" + std::string(118, 'a') + "...\n  ^\nhint: fix\n");
}

TEST_CASE("warnings do not stop a run, repeats are dropped, and a place is optional") {
  Diagnostics diagnostics;
  diagnostics.add({.severity = Severity::warning, .message = "odd"});
  CHECK_NOTHROW(diagnostics.stop_on_errors());
  diagnostics.error({}, "bad", "fix");
  CHECK_THROWS_AS(diagnostics.fatal({}, "bad", "fix"), Reported);
  CHECK_THROWS_AS(diagnostics.stop_on_errors(), Reported);
  CHECK(diagnostics.render(false) == "kgen: warning: odd\nkgen: error: bad\nhint: fix\n");
}

TEST_CASE("too many errors end the run") {
  Diagnostics diagnostics;
  for (size_t count = 1; count < limits::errors; ++count) {
    diagnostics.error({}, std::to_string(count), "fix");
  }
  CHECK_THROWS_AS(diagnostics.error({}, "last", "fix"), Reported);
  CHECK(diagnostics.render(false).ends_with("kgen: note: stopped after 50 errors\n"));
}

}  // namespace kgen
