// What a refused run leaves behind, and its exit status.
#include "rules/base/files.h"
#include "tests/support/workspace.h"

namespace kgen::test {
namespace {

const std::string sound = "archs: [gfx90a]\ntargets:\n  k: {kind: bundle, sources: [k.c]}\n";

}  // namespace

TEST_CASE("a failed run leaves build.ninja and its date, whichever layer refuses") {
  const Workspace work;
  work.write("k.c", c_kernel("k"));
  work.write("kgen.yaml", sound);
  work.generate();
  const std::string manifest = work.read("out/build.ninja");
  const FileTime date = status_of(work.path("out/build.ninja"))->modified;
  const auto check = [&](const std::string& yaml, const std::string& start,
                         const Strings& arguments = {}) {
    const std::string message = work.refusal(yaml, arguments);
    CHECK_MESSAGE(message.starts_with(start), message);
    CHECK_HAS(message, "^\n");
    CHECK_HAS(message, "\nhint: ");
    CHECK((work.read("out/build.ninja") == manifest));
    CHECK(status_of(work.path("out/build.ninja"))->modified == date);
  };
  check(replace_all(sound, "]}", "}"), "kgen.yaml:3:34: error: expected ',' or ']'");
  check(replace_all(sound, "kind", "knid"), "kgen.yaml:3:7: error: unknown key 'knid'");
  check(replace_all(sound, "gfx90a", "gfx90x"), "kgen.yaml:1:9: error: unknown chip");
  check(replace_all(sound, "k.c", "q.c"), "kgen.yaml:3:31: error: the file 'q.c' does not exist");
  check(sound + "  q: {kind: bundle, sources: [k.c], output: k.hipfb}\n",
        "kgen.yaml:4:45: error: two steps would write 'k.hipfb'");
  check(sound + "  q: {kind: command, run: [kgen-no-such-tool], outputs: [q.h]}\n",
        "kgen.yaml:4:28: error: cannot find a program");
  check(replace_all(sound, "gfx90a", "gfx900, gfx900:xnack-"), "kgen.yaml:1:17: error: gfx900 and");
}

TEST_CASE("ninja shows a mistake in the project, and goes on once it is fixed") {
  const Workspace work;
  work.write("k.c", c_kernel("k"));
  work.make(sound);
  const std::string manifest = work.read("out/build.ninja");
  work.write("kgen.yaml", replace_all(sound, "bundle", "bundel"));
  for (int attempt = 0; attempt < 2; ++attempt) {
    const ProcessResult result = work.try_build();
    CHECK_FALSE(result.ok());
    CHECK_HAS(result.output, "../kgen.yaml:3:13: error: 'kind' cannot be 'bundel'");
  }
  CHECK((work.read("out/build.ninja") == manifest));
  work.write("kgen.yaml", sound);
  CHECK(work.build().empty());
}

TEST_CASE("errors go to stderr with status 1, and a first run that fails writes nothing") {
  const Workspace work;
  work.write("kgen.yaml", "targets: [\n");
  const ProcessResult result = work.run({"sh", "-c", "\"$0\" 2>errors", kgen_program()});
  CHECK(result.status == 1);
  CHECK(result.output.empty());
  CHECK_HAS(work.read("errors"), "kgen.yaml:1:10: error: ");
  CHECK(list_folder(work.path()).size() == 2);
  work.remove("kgen.yaml");
  CHECK(work.try_generate().status == 1);
}

TEST_CASE("a wrong command line gives status 2") {
  const Workspace work;
  for (const Strings& arguments :
       {Strings{"--no-such-option"}, Strings{"-D", "name"}, Strings{"--arch"}, Strings{"a", "b"}}) {
    const ProcessResult result = work.try_generate(arguments);
    CHECK_MESSAGE(result.status == 2, result.output);
  }
}

}  // namespace kgen::test
