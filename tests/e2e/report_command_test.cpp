// kgen report on real builds.
#include "tests/e2e/json_query.h"

namespace kgen::test {
namespace {

constexpr const char* reported_project = R"(archs: [gfx90a, gfx1030]
targets:
  k: {kind: code_object, sources: k.cpp}
  collected: {kind: bundle, deps: [k]}
  packed: {kind: bundle, sources: other.c}
)";

std::string kernel_with_lds(const std::string& words) {
  return "[[clang::loader_uninitialized]] __attribute__((address_space(3))) volatile int tile[" +
         words + "];\n__attribute__((amdgpu_kernel)) void scale(int i) { tile[i] = i; }\n";
}

void write_reported_sources(const Workspace& space) {
  space.write("k.cpp", kernel_with_lds("16"));
  space.write("other.c", c_kernel("other"));
}

}  // namespace

TEST_CASE("report shows each kernel once, in three forms, and what changed") {
  const Workspace space;
  write_reported_sources(space);
  space.make(reported_project);
  const std::string json = space.must({kgen_program(), "report", "-Bout", "--json"});
  CHECK(json_query(json,
                   "*[(k['target'], k['target_id'], k['kernel'], k['lds']) "
                   "for k in j['kernels']]") ==
        "('k', 'gfx1030', 'scale(int)', 64) ('k', 'gfx90a', 'scale(int)', 64) "
        "('packed', 'gfx1030', 'other', 0) ('packed', 'gfx90a', 'other', 0)");
  CHECK(space.must({kgen_program(), "report", "-Bout", "--format=json"}) == json);
  CHECK_HAS(space.must({kgen_program(), "report", "-Bout"}), "  scale(int)\n");
  CHECK_HAS(space.must({kgen_program(), "report", "-Bout", "--markdown"}), "| k | gfx90a | ");

  space.write("before.json", json);
  space.write("k.cpp", kernel_with_lds("32"));
  space.build();
  for (const char* option : {"--compare", "--baseline"}) {
    const std::string changes =
        space.must({kgen_program(), "report", "-Bout", option, "before.json"});
    CHECK_HAS(changes, "128 (+64)");
    CHECK_HAS(changes, "2 changed, 0 new, 0 removed, 2 unchanged");
  }
}

TEST_CASE("report says what is not built yet") {
  const Workspace space;
  const Strings report{kgen_program(), "report", "-Bout"};
  CHECK_HAS(space.run(report).output, "run kgen first");
  write_reported_sources(space);
  space.write("kgen.yaml", reported_project);
  space.generate();
  CHECK(space.run(report).status == 1);
  CHECK_HAS(space.run({kgen_program(), "report", "-Bout", "--trace"}).output, "run ninja first");
  space.build({"gfx90a"});
  const std::string partial = space.must(report);
  CHECK_HAS(partial, "not built yet: k for gfx1030, packed for gfx1030");
  CHECK_HAS(partial, "scale(int)");
}

TEST_CASE("the trace holds the steps of the last build only") {
  const Workspace space;
  write_reported_sources(space);
  const auto traced = [&](const std::string& file) {
    return json_query(space.read(file),
                      "', '.join(sorted(e['name'] for e in j['traceEvents'] "
                      "if e['ph'] == 'X' and e['cat'] != 'other'))");
  };
  const Strings all = space.make(reported_project);
  const std::string totals = space.must({kgen_program(), "report", "-Bout", "--trace"});
  CHECK(traced("out/trace.json") == join(all, ", "));
  CHECK_HAS(totals, "BUNDLE");
  CHECK_HAS(totals, "gfx1030");

  space.write("other.c", c_kernel("other", "2"));
  const Strings again = space.build();
  space.must({kgen_program(), "report", "--trace", "t.json", "-Bout"});
  CHECK(again.size() < all.size());
  CHECK(traced("t.json") == join(again, ", "));
  CHECK(json_query(space.read("t.json"), "j['totals']['by_step']['C']['steps']") == "2");
}

}  // namespace kgen::test
