// kgen report on real builds.
#include "generator/build_dir/record.h"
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

TEST_CASE("report filters its rows, and marks those that are out of date") {
  const Workspace space;
  write_reported_sources(space);
  space.make(reported_project);
  const auto rows = [&](const Strings& arguments) {
    Strings command{kgen_program(), "report", "-Bout", "--json"};
    append(command, arguments);
    return json_query(space.must(command),
                      "*[k['target'] + '/' + k['target_id'] + '*' * k.get('out_of_date', 0) "
                      "for k in j['kernels']]");
  };
  CHECK(rows({"--target=packed"}) == "packed/gfx1030 packed/gfx90a");
  CHECK(rows({"--kernel=scale(int", "--arch=gfx90a"}) == "k/gfx90a");
  CHECK_HAS(space.run({kgen_program(), "report", "-Bout", "--target=pakced"}).output, "'packed'?");
  CHECK(space.run({kgen_program(), "report", "-Bout", "--arch=gfx906"}).status == 1);

  space.write("other.c", c_kernel("other", "2"));
  space.build({"gfx90a"});
  CHECK(rows({}) == "k/gfx1030 k/gfx90a packed/gfx1030* packed/gfx90a");
  space.write("kgen.yaml", "targets: [");
  const std::string unsure = space.must({kgen_program(), "report", "-Bout"});
  CHECK_HAS(unsure, "cannot tell which outputs are out of date");
  CHECK_HAS(unsure, "scale(int)");
}

TEST_CASE("report demangles what the C++ library cannot") {
  const Workspace space;
  space.write("k.cpp", R"(template <class T> concept Small = sizeof(T) < 8;
template <Small T> __attribute__((amdgpu_kernel)) void fill(T* p) { *p = 1; }
template void fill(int*);
)");
  space.make("archs: gfx90a\ntargets: {k: {kind: code_object, sources: k.cpp, std: c++20}}\n");
  CHECK_HAS(space.must({kgen_program(), "report", "-Bout"}), "void fill<int>(int*)");
}

TEST_CASE("report --slowest ranks the sources, and says what would help") {
  const Workspace space;
  space.write("a.c", c_kernel("a"));
  space.write("k.hip", hip_kernel("one") + hip_kernel("two"));
  space.make(R"(archs: gfx90a
targets:
  a: {kind: code_object, sources: a.c}
  k: {kind: code_object, sources: k.hip}
)",
             {"--plain"});
  // The ranks must not depend on this machine's speed.
  const Layout layout = Layout::load(space.path("out"));
  const std::string steps = space.must({"ninja", "-C", "out", "-t", "targets", "all"});
  for (const std::string& line : split(steps, "\n")) {
    std::optional<Record> record = Record::load(layout, line.substr(0, line.rfind(':')));
    if (!record) continue;
    CHECK(record->milliseconds > 0);
    const bool is_compile = contains(line, ": compile");
    record->milliseconds = !is_compile ? 10 : record->source.ends_with("k.hip") ? 9000 : 100;
    record->save(layout);
  }
  const std::string json = space.must({kgen_program(), "report", "-Bout", "--slowest", "--json"});
  CHECK(
      json_query(
          json, "*[(s['source'], s['milliseconds'], s['phases']['link']) for s in j['sources']]") ==
      "('k.hip', 9010, 10) ('a.c', 110, 10)");
  CHECK(json_query(json, "[s['step'] for s in j['chain']]") ==
        "['HIP gfx90a k.hip', 'LLD gfx90a k.hip']");
  const std::string text = space.must({kgen_program(), "report", "-Bout", "--slowest"});
  CHECK_HAS(text, "The longest chain takes 9.01 s");
  CHECK_HAS(text, "k.hip: 'partitions: 2' would");
  CHECK_HAS(text, "k.hip: kept from a precompiled header: --plain");
  CHECK_LACKS(space.must({kgen_program(), "report", "-Bout", "--slowest", "--target=a"}), "k.hip");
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
