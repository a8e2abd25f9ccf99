// Finding the last build in Ninja's log.
#include "generator/report/timeline.h"

#include "generator/report/report_json.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

Strings last_outputs(const Folder& folder, const std::string& log) {
  folder.write("log", log);
  Strings outputs;
  for (const TimedStep& step : read_last_build(folder.path("log"), folder.path())) {
    outputs.push_back(step.output);
  }
  return outputs;
}

}  // namespace

TEST_CASE("the last build starts after a later end or a repeated output") {
  const Folder folder;
  for (const std::string version : {"5", "6", "7"}) {
    CHECK(last_outputs(folder, "# ninja log v" + version +
                                   "\n0\t90\t1\ta\tA\n5\t20\t1\tc\tC\n0\t30\t1\tb\tB\n7\t") ==
          Strings{"b", "c"});
  }
  CHECK(last_outputs(folder, "# ninja log v5\n0\t9\t1\ta\tA\n0\t20\t1\tb\tB\n1\t30\t1\tb\tB2\n") ==
        Strings{"b"});
  CHECK_THROWS_AS(last_outputs(folder, "# ninja log v8\n0\t9\t1\ta\tA\n"), Failure);
}

TEST_CASE("a short build before a long one is told apart by its files' dates") {
  const Folder folder;
  folder.write("old", "");
  folder.write("unchanged", "");
  set_modified(folder.path("old"), 1'000'000'000);
  CHECK(last_outputs(folder,
                     "# ninja log v5\n0\t10\t1000000000\told\tA\n0\t20\t2000000000\tunchanged\tB\n"
                     "1\t30\t9000000000\tnew\tC\n") == Strings{"unchanged", "new"});
}

TEST_CASE("a step with two outputs counts once, and steps at one time get a track each") {
  const Folder folder;
  CHECK(last_outputs(folder,
                     "# ninja log v5\n0\t10\t1\ta\tA\n0\t10\t1\ta2\tA\n5\t20\t1\tb\tB\n"
                     "10\t1010\t1\tc\tC\n") == Strings{"a", "b", "c"});
  const std::vector<TimedStep> steps = read_last_build(folder.path("log"), folder.path());
  CHECK_HAS(trace_json(steps), "\"tid\": 2");
  CHECK_LACKS(trace_json(steps), "\"tid\": 3");
  CHECK_HAS(render_totals(steps, ReportStyle::markdown), "| other | 3 | 1.025 |");
}

}  // namespace kgen::test
