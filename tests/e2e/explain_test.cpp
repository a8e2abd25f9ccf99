// The commands that explain a project and write nothing: check, list and describe.
#include <fmt/format.h>

#include "tests/e2e/json_query.h"

namespace kgen::test {
namespace {

constexpr const char* layered_project = R"(archs: [gfx90a, gfx1030]
options: {fast: false}
defaults: {defines: [FROM_DEFAULTS], optimize: 1}
variants:
  small: {optimize: s}
targets:
  base: {kind: bitcode, sources: base.c, public: {include_dirs: [inc], defines: [PUBLIC]}}
  k:
    kind: code_object
    pipeline: merged
    deps: [base]
    std: c17
    sources:
      - {path: k.c, flags: [-D, SPLIT=1, -Wshadow]}
    when:
      - {if: {fast: true, arch: gfx90a}, flags: [-ffast-math]}
    llvm_opt_flags: [-inline-threshold=9]
    device_link_flags: ["-Wl,-z,now"]
  never: {kind: code_object, sources: k.c, only_archs: [gfx906]}
)";

void write_layered_project(const Workspace& space) {
  space.write("kgen.yaml", layered_project);
  space.write("k.c", c_kernel("k"));
  space.write("base.c", "int base(void) { return 1; }\n");
  space.write("inc/base.h", "");
}

// Each argument that has a key, as TEXT@LINE.
std::string origins(const std::string& json, const std::string& step) {
  return json_query(json,
                    "*[a['text'] + '@' + (a['origin'].split(':') * 2)[1] for s in j['steps'] "
                    "if s['name'].startswith('" +
                        step +
                        "') "
                        "for a in s['arguments'] if a['key']]");
}

}  // namespace

TEST_CASE("check, list and describe write nothing, not even a cache") {
  const Workspace space;
  write_layered_project(space);
  const std::string before = space.must({"find", "."});
  const Strings environment{"XDG_CACHE_HOME=" + space.path("cache"), "HOME=" + space.path()};
  for (Strings command : {Strings{"check"}, Strings{"list"}, Strings{"describe", "k"}}) {
    command.insert(command.begin(), kgen_program());
    append(command, stock().options);
    space.must(command, environment);
  }
  CHECK(space.must({"find", "."}) == before);

  space.write("kgen.yaml", "archs: gfx90a\ntargets:\n  k: {kind: code_object, source: k.c}\n");
  const ProcessResult result = space.run({kgen_program(), "check"});
  CHECK(result.status == 1);
  CHECK_HAS(result.output, "kgen.yaml:3:");
}

TEST_CASE("list shows every target with its outputs") {
  const Workspace space;
  write_layered_project(space);
  const std::string table = space.must({kgen_program(), "list"});
  CHECK_HAS(table, "k       code_object  gfx1030  gfx1030/k.hsaco\n");
  CHECK_HAS(table, "never   code_object  -        (skipped)\n");
  space.must({"sh", "-c", "\"$0\" list --json --arch gfx90a:xnack- > list.json", kgen_program()});
  CHECK(json_query(space.read("list.json"),
                   "*[(t['name'], o['path'], o['target_id']) "
                   "for t in j['targets'] for o in t['outputs']]") ==
        "('base', 'gfx90a-xnack-/base.bc', 'gfx90a:xnack-') "
        "('k', 'gfx90a-xnack-/k.hsaco', 'gfx90a:xnack-')");
}

TEST_CASE("describe gives the line of every flag, in the build as it was configured") {
  const Workspace space;
  write_layered_project(space);
  space.generate({"--arch=gfx90a,gfx906", "-Dfast=on", "--variant=small"});
  const std::string json = space.must({kgen_program(), "describe", "k", "-B", "out", "--json"});
  CHECK(origins(json, "C gfx90a k.c") ==
        "-mcpu=gfx90a@command line -std=c17@12 -Os@5 -DPUBLIC@7 -DFROM_DEFAULTS@3 -I../inc@7 "
        "-ffast-math@16 -DSPLIT=1@14 -Wshadow@14 ../k.c@14");
  CHECK_LACKS(origins(json, "C gfx906 k.c"), "-ffast-math");
  CHECK_HAS(origins(json, "OPT gfx90a"), "-inline-threshold=9@17");
  CHECK_HAS(origins(json, "LLD gfx90a"), "-z@18 now@18");
  const std::string text = space.must({kgen_program(), "describe", "k", "-B", "out", "--all"});
  CHECK_HAS(text, "kgen.yaml:16:50");
  CHECK_HAS(text, "no precompiled header: only HIP");

  const ProcessResult wrong = space.run({kgen_program(), "describe", "bsae"});
  CHECK(wrong.status == 1);
  CHECK_HAS(wrong.output, "there is no target 'bsae'");
}

TEST_CASE("describe opens with a summary, and narrows to a source and an architecture") {
  const Workspace space;
  for (int number = 0; number < 20; ++number) space.write(fmt::format("s{}.c", number), "");
  space.write("kgen.yaml", R"(archs: [gfx90a, gfx1030]
targets:
  k: {kind: code_object, sources: '*.c', defines: [WIDE]}
)");
  space.generate();
  const std::string summary = space.must({kgen_program(), "describe", "k", "-Bout"});
  CHECK(split(summary, "\n").size() < 12);
  CHECK_HAS(summary, "Steps: 40 C, 2 LTO\n");
  CHECK_HAS(summary, "40  defines  kgen.yaml:3:52  -DWIDE\n");
  const auto steps = [&](const Strings& arguments) {
    Strings command{kgen_program(), "describe", "-Bout", "--json"};
    append(command, arguments);
    return json_query(space.must(command), "', '.join(s['name'] for s in j['steps'])");
  };
  CHECK(steps({"s7.c", "--arch=gfx1030"}) == "C gfx1030 s7.c");
  CHECK(steps({"k", "--source=s7.c"}) == "C gfx90a s7.c, C gfx1030 s7.c");
  CHECK(steps({"s7.c", "--arch=gfx906"}) == "C gfx906 s7.c");
  CHECK_HAS(space.run({kgen_program(), "describe", "s77.c", "-Bout"}).output, "no source 's77.c'");
}

TEST_CASE("list knows the project and toolchain of any kind of build folder") {
  const Workspace space(current());
  space.write("it's $here/kgen.yaml",
              "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.c}\n");
  space.write("it's $here/k.c", c_kernel("k"));
  // Only the current toolchain knows this chip.
  space.generate({"it's $here", "--arch=gfx950"});
  space.generate({"it's $here", "--arch=gfx950", "-B", "parent", "--subninja=gpu"});
  space.must({kgen_program(), "it's $here", "--arch=gfx950", current().options[0]});
  for (const char* folder : {"out", "parent/gpu", "build", "."}) {
    CHECK_HAS(space.must({kgen_program(), "list", "-B", folder}), "gfx950/k.hsaco");
  }
}

TEST_CASE("describe prints the commands that build the target, shared steps included") {
  const Workspace space;
  space.write("k.c", c_kernel("k", "N"));
  space.make(R"(archs: gfx90a
targets:
  first: {kind: code_object, sources: k.c, defines: [N=7], flags: ["-DTEXT=it's $$5"]}
  second: {kind: code_object, sources: k.c, defines: [N=7], flags: ["-DTEXT=it's $$5"]}
)");
  CHECK_HAS(origins(space.must({kgen_program(), "describe", "second", "-Bout", "--json"}), "C "),
            "-DN=7@4");
  const std::string text = space.must({kgen_program(), "describe", "second", "-Bout"});
  CHECK_HAS(text, "shared with: first");
  CHECK_HAS(text, R"('-DTEXT=it'\''s $5')");

  const std::string built = space.read("out/gfx90a/second.hsaco");
  space.remove("out/gfx90a/second.hsaco");
  for (const std::string& line : starting_with(split(text, "\n"), "  command: ")) {
    space.must({"sh", "-c", "cd out && " + line.substr(line.find(':') + 1)});
  }
  CHECK(space.read("out/gfx90a/second.hsaco") == built);
}

TEST_CASE("describe names each source's precompiled header, or why it has none") {
  const Workspace space;
  for (const std::string name : {"a", "b", "c"}) {
    space.write(name + ".hip", "#include <hip/hip_runtime.h>\n" + hip_kernel(name));
  }
  space.write("kgen.yaml", R"(archs: gfx90a
targets:
  k: {kind: code_object, sources: [a.hip, b.hip, {path: c.hip, flags: -fno-common}]}
)");
  space.generate();
  const std::string json = space.must({kgen_program(), "describe", "k", "-Bout", "--json"});
  CHECK(json_query(json,
                   "*[s['precompiled_header'] in [p['output'] for p in j['steps']] "
                   "for s in j['steps'] if s['name'].startswith('HIP')]") == "True True False");
  const std::string text = space.must({kgen_program(), "describe", "k", "-Bout"});
  CHECK_HAS(text, ", up to <hip/hip_runtime.h>");
  CHECK_HAS(text, "no precompiled header: '-fno-common'");
  CHECK_HAS(space.must({kgen_program(), "describe", "k", "--plain"}),
            "no precompiled header: --plain");
}

}  // namespace kgen::test
