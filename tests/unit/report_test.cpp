// Building, rendering, saving and comparing kernel reports.
#include "generator/report/report.h"

#include <doctest/doctest.h>

#include "generator/report/render.h"
#include "generator/report/report_json.h"
#include "rules/base/failure.h"
#include "tests/support/device_code.h"

using namespace kgen;
using namespace kgen::test;
using doctest::Contains;

namespace {

KernelRow row(const std::string& kernel, long long vgprs, Figure occupancy = 8) {
  return {"gemm", "", "gfx90a", kernel, kernel, vgprs, 20, 4096, 0, 0, 120, occupancy};
}

}  // namespace

TEST_CASE("a report has a row for each kernel and architecture") {
  const Folder folder;
  folder.write("k.cl", R"(
    kernel void z() { volatile local char lds[32768]; lds[0] = 1; __asm volatile("" ::: "v9"); }
    kernel void _Z1aPf() {})");
  compile_device_code(folder, "gfx90a:xnack-", {"k.cl"}, "new");
  compile_device_code(folder, "gfx803", {"k.cl"}, "old");
  const Report report = build_report(
      {{"t", "gfx90a:xnack-", folder.path("new")}, {"t", "gfx803", folder.path("old")}});
  REQUIRE(report.size() == 4);
  CHECK(report[0].kernel == "a(float*)");
  CHECK(report[0].symbol == "_Z1aPf");
  CHECK(report[0].target_id == "gfx803");
  CHECK_FALSE(report[0].occupancy);
  CHECK(report[3].file.empty());
  CHECK(report[3].vgprs.value() == 10);
  CHECK(report[3].lds.value() == 32768);
  CHECK(report[3].occupancy.value() == 2);
  CHECK(report[3].code_size.value() > report[1].code_size.value());

  folder.write("twin", folder.read("old"));
  const Report twins =
      build_report({{"t", "gfx803", folder.path("old")}, {"t", "gfx803", folder.path("twin")}});
  CHECK(contains(render_report(twins, {ReportStyle::table}), "t (twin)"));
  CHECK_THROWS_WITH_AS(build_report({{"t", "gfx90a", folder.path("k.cl")}}),
                       Contains("k.cl: not an ELF file"), Failure);
}

TEST_CASE("tables are aligned and names stay text") {
  const Report report{row("f<a|b>(`x`, int*)", 128), row("line\nbreak", 4, std::nullopt)};
  CHECK(render_report(report, {ReportStyle::table}) ==
        R"(Target  Arch    VGPRs  SGPRs   LDS  Scratch  Spills  Code  Occupancy  Kernel
gemm    gfx90a    128     20  4096        0       0   120          8  f<a|b>(`x`, int*)
gemm    gfx90a      4     20  4096        0       0   120          ?  line\x0abreak
)");
  CHECK(render_report(report, {ReportStyle::markdown}) ==
        R"(| Target | Arch | VGPRs | SGPRs | LDS | Scratch | Spills | Code | Occupancy | Kernel |
| --- | --- | --: | --: | --: | --: | --: | --: | --: | --- |
| gemm | gfx90a | 128 | 20 | 4096 | 0 | 0 | 120 | 8 | f\<a\|b\>(\`x\`, int\*) |
| gemm | gfx90a | 4 | 20 | 4096 | 0 | 0 | 120 | ? | line\\x0abreak |
)");
  CHECK(render_report({}, {ReportStyle::table}) == "No kernels.\n");
}

TEST_CASE("a comparison shows changed, new and removed kernels") {
  const Report earlier{row("a", 32, std::nullopt), row("b", 8), row("same", 8)};
  const Report report{row("a", 40), row("c", 16), row("same", 8)};
  CHECK(render_comparison(earlier, report, {ReportStyle::table}) ==
        R"(Change   Target  Arch      VGPRs  SGPRs   LDS  Scratch  Spills  Code  Occupancy  Kernel
changed  gemm    gfx90a  40 (+8)     20  4096        0       0   120  8 (was ?)  a
removed  gemm    gfx90a        8     20  4096        0       0   120          8  b
new      gemm    gfx90a       16     20  4096        0       0   120          8  c

1 changed, 1 new, 1 removed, 1 unchanged
)");
  CHECK(contains(render_comparison(earlier, report, {ReportStyle::markdown}),
                 "| changed | gemm | gfx90a | 40 (+8) | 20 |"));
  const std::string json =
      join(split(render_comparison(earlier, report, {ReportStyle::json}), " \n"), "");
  CHECK(contains(json, R"("symbol":"a","change":"changed","before":{"vgprs":32,)"));
  CHECK(contains(json, R"("symbol":"c","change":"new","before":null,"after":{"vgprs":16,)"));
  CHECK(render_comparison(report, report, {ReportStyle::table}) ==
        "0 changed, 0 new, 0 removed, 3 unchanged\n");
}

TEST_CASE("a saved report or comparison loads as it was") {
  const Folder folder;
  Report report{row("\"é\"", 32, std::nullopt), row("b", 8)};
  report[1].file = "b.hsaco";
  for (const std::string& json : {report_json(report), comparison_json({}, report)}) {
    folder.write("r.json", json);
    CHECK(load_report(folder.path("r.json")) == report);
  }
}

TEST_CASE("a report of the last release opens whole, and matches kernels whose hash has changed") {
  const Folder folder;
  folder.write("r.json", R"({"format": 1, "kernels": [
    {"target": "t", "target_id": "gfx90a", "kernel": "a", "symbol": "a",
     "file": "k-0123456789abcdef.hsaco", "vgprs": 32, "sgprs": 10, "lds": 64, "scratch": 4,
     "spills": 1, "code_size": 100, "occupancy": null}]})");
  Report earlier = load_report(folder.path("r.json"));
  REQUIRE(earlier ==
          Report{{"t", "k-0123456789abcdef.hsaco", "gfx90a", "a", "a", 32, 10, 64, 4, 1, 100}});
  Report report = earlier;
  report[0].file = "k-fedcba9876543210.hsaco";
  Report twins{earlier[0], report[0]};
  for (Report* rows : {&earlier, &report, &twins}) name_kernels(*rows, {});
  CHECK(report[0].file == "k");
  CHECK(compare_reports(earlier, report).empty());
  CHECK(twins[0].file != twins[1].file);
}

TEST_CASE("a report fits a narrow terminal, and keeps both ends of a long name") {
  const Report report{row("begin" + std::string(400, 'x') + "end", 32)};
  const std::string text = render_report(report, {.width = 70});
  for (const std::string& line : split(text, "\n")) CHECK(line.size() <= 70);
  for (const char* part : {"begin", "...", "end\n", " 32 "}) CHECK(contains(text, part));
  CHECK(!contains(render_report(report, {.width = 70, .shows_all = true}), "..."));
}

TEST_CASE("a newer or damaged report is refused") {
  const Folder folder;
  const auto load = [&](const std::string& json) {
    folder.write("r.json", json);
    return load_report(folder.path("r.json"));
  };
  const std::string good = report_json({row("a", 32)});
  CHECK_THROWS_WITH_AS(load(R"({"format": 2})"), Contains("is a report of format 2"), Failure);
  for (const std::string& json :
       Strings{"", "[]", "{}", R"({"format": "1"})", R"({"format": 1, "kernels": null})",
               good.substr(0, good.size() / 2), replace_all(good, "32", "3.5"),
               replace_all(good, "32", "-1"), replace_all(good, "vgprs", "other")}) {
    CHECK_THROWS_WITH_AS(load(json), Contains("r.json' is not a kgen report"), Failure);
  }
}
