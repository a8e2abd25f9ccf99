// Input past a limit is refused, and large input is handled, in 1 GiB and 10 s of CPU.
#include <fmt/format.h>

#include "generator/project/bounds.h"
#include "generator/yaml/limits.h"
#include "rules/base/files.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

// `pattern` for each number below `count`, with `#` for the number and `^` for the next.
std::string numbered(size_t count, std::string_view pattern) {
  std::string text;
  for (size_t number = 0; number < count; ++number) {
    text += replace_all(replace_all(pattern, "#", std::to_string(number)), "^",
                        std::to_string(number + 1));
  }
  return text;
}

// Anchors `a1` to `aLEVELS`, each ten times the one before.
std::string tenfold(const std::string& seed, size_t levels) {
  return "x-0: &a0 " + seed + "\n" +
         numbered(levels, "x-^: &a^ [*a#, *a#, *a#, *a#, *a#, *a#, *a#, *a#, *a#, *a#]\n");
}

std::string target(const std::string& name, const std::string& keys) {
  return fmt::format("  {}: {{kind: bitcode, sources: [k.c], {}}}\n", name, keys);
}

std::string matrix(size_t rows, size_t columns) {
  return fmt::format("matrix: {{A: [{}], B: [{}]}}", numbered(rows, "#,"), numbered(columns, "#,"));
}

const std::string head = "archs: [gfx90a]\ntargets:\n";

class Capped : public Workspace {
 public:
  Capped() { write("k.c", ""); }

  ProcessResult check(const std::string& yaml) const {
    write("kgen.yaml", yaml);
    Strings command{"prlimit", "--as=1073741824", "--cpu=10", kgen_program(), "check"};
    append(command, toolchain.options);
    return run(command);
  }

  void refuses(const std::string& yaml, std::string_view message) const {
    const ProcessResult result = check(yaml);
    CHECK_MESSAGE(result.status == 1, message);
    CHECK_HAS(result.output.substr(0, 20'000), message);
    CHECK_HAS(result.output.substr(0, 20'000), "\nhint: ");
  }

  void accepts(const std::string& yaml) const {
    const ProcessResult result = check(yaml);
    CHECK_MESSAGE(result.ok(), result.output.substr(0, 1000));
  }
};

}  // namespace

TEST_CASE("limits on the text") {
  const Capped work;
  work.refuses(std::string(limits::file_bytes + 1, '#'), "larger than the limit of 8 MiB");
  work.refuses("a: " + std::string(100'000, '['), "nest more than 64 deep");
  work.refuses("a: " + std::string(limits::file_bytes - 10, '['), "more than 512 KiB");
  work.refuses(tenfold("x", 30), "with its aliases expanded");
  work.refuses(tenfold(std::string(10'000, 'x'), 4), "with its aliases expanded");
  work.refuses(head + target("k", "defines: " + std::string(bounds::value_bytes + 1, 'x')),
               "longer than the limit of 100000 bytes");
  work.refuses(head + target(std::string(bounds::name_bytes + 1, 'k'), ""), "1 to 250 bytes");
  work.refuses(numbered(1000, "key#: 1\n"), "stopped after 50 errors");
}

TEST_CASE("limits on lists and maps") {
  const Capped work;
  work.refuses(head + target("k", "include_dirs: [" + numbered(bounds::list_items + 1, "#,") + "]"),
               "'include_dirs' passes the limit of 10000 items");
  work.refuses("archs: " + numbered(bounds::archs + 1, "gfx90a "), "limit of 256 items");
  work.refuses("options:\n" + numbered(bounds::map_entries + 1, "  o#: 1\n"),
               "limit of 1000 items");
  work.refuses("families:\n" + numbered(60'000, "  f#: a\n"), "limit of 1000 items");
}

TEST_CASE("a matrix does not multiply the cost of its conditions") {
  const Capped work;
  work.refuses(head + target("k$(A)_$(B)", matrix(1990, 10) + ", when: [" +
                                               numbered(1000, "{if: {A: 1989}},") + "]"),
               "settings expand past the limit");
}

TEST_CASE("limits on imports") {
  const Capped work;
  for (size_t number = 0; number <= bounds::files; ++number) {
    write_file(work.path(fmt::format("deep{}", number)),
               fmt::format("imports: deep{}", number + 1));
    write_file(work.path(fmt::format("wide{}", number)), "format: 1");
  }
  work.refuses("imports: deep0", "deep31:1:10: error: the imports pass the limit");
  work.refuses("imports: [" + numbered(bounds::files, "wide#,") + "]", "limit of 1000 files");
}

TEST_CASE("limits on families") {
  const Capped work;
  const std::string start = "archs: f0\nfamilies:\n";
  work.refuses(start + numbered(20, "  f#: [f^]\n"), "nested past the limit of 16");
  work.refuses(start + numbered(15, "  f#: [f^, f^, f^, f^]\n") + "  f15: gfx90a\n",
               "this family passes the limit");
}

TEST_CASE("limits on matrices, targets and dependencies") {
  const Capped work;
  work.refuses(head + target("k", "matrix: {" + numbered(70, "A#: [0, 1],") + "}"),
               "limit of 20000 combinations");
  work.refuses(head + target("k$(A)", matrix(bounds::matrix_values, 1)), "limit of 2000 values");
  work.refuses(head + numbered(3, target("k#_$(A)_$(B)", matrix(200, 100))),
               "limit of 50000 targets");
  work.refuses(head + numbered(501, target("k#", "deps: k^")) + target("k501", ""),
               "chain of dependencies passes the limit of 500");
  work.accepts(head + numbered(500, target("k#", "deps: k^")) + target("k500", ""));
}

TEST_CASE("limits on what the files expand to") {
  const Capped work;
  work.refuses(
      tenfold("[k.c, k.c, k.c, k.c, k.c, k.c]", 5) + head + "  k: {kind: bundle, sources: *a5}\n",
      "files expand past the limit of 96 MiB");
  work.refuses(tenfold("'" + numbered(10'000, "a ") + "'", 3) + head + target("k", "archs: *a3"),
               "files expand past the limit of 96 MiB");
  work.refuses(
      head + target("k$(A)_$(B)", matrix(200, 100) + ", defines: " + std::string(90'000, 'x')),
      "settings expand past the limit of 384 MiB");
  for (size_t number = 0; number < 500; ++number) {
    write_file(work.path(fmt::format("{}.c", number)), "");
  }
  work.refuses(
      "archs: gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx1010 gfx1030\n"
      "targets:\n  k$(A): {kind: bundle, sources: '*.c', " +
          matrix(100, 1) + "}\n",
      "limit of 400000 compiles");
}

}  // namespace kgen::test
