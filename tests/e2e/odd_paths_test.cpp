// Any path that Ninja can express works, and users' text stays text.
#include <fmt/format.h>

#include "generator/graph/outputs_json.h"
#include "rules/base/files.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

// KGEN_ODD_NAMES, separated by slashes, tries others.
Strings odd_names() {
  const std::string names = environment_variable("KGEN_ODD_NAMES");
  return split(names.empty() ? "-a b'c$d#e/@f:g=h,i;jü/k\"l&m|n(o)`p/q\\r*s%t" : names, "/");
}

// As kgen.yaml spells it.
std::string in_yaml(const std::string& text) {
  return "'" + replace_all(replace_all(text, "'", "''"), "$", "$$") + "'";
}

void check_edits_are_noticed(const Workspace& space, const std::string& build,
                             const std::string& header) {
  const std::string folder = space.path(build);
  const auto check_kernel = [&](const std::string& name) {
    space.build({"-C", folder});
    for (const ListedOutput& output : read_outputs_json(folder).outputs) {
      if (output.path.ends_with(".h") || output.path.ends_with(".c")) continue;
      CHECK_MESSAGE(contains(space.read(build + "/" + output.path), name + ".kd"), output.path);
    }
    CHECK(space.has_no_work(folder));
  };
  check_kernel("first");
  space.write(header, "#pragma once\n#define NAME second\n");
  check_kernel("second");
  replace_by_older(space, header, "#pragma once\n#define NAME third\n");
  check_kernel("third");
  space.must({"python3", "-c", "import json, sys; json.load(open(sys.argv[1]))",
              folder + "/compile_commands.json"});
}

// The source is `name`.hip, and includes `name`.h from the folder `name`.
void write_project(const Workspace& space, const std::string& root, const std::string& name) {
  space.write(fmt::format("{0}/{1}/{1}.h", root, name), "#pragma once\n#define NAME first\n");
  space.write(fmt::format("{}/{}.hip", root, name),
              fmt::format("#include <{}.h>\n", name) + launch_declarations + hip_kernel("NAME"));
  space.write(root + "/kgen.yaml",
              fmt::format(R"(archs: gfx90a
defaults: {{flags: [-nogpuinc], device_libs: false, include_dirs: [{0}]}}
targets:
  k: {{kind: code_object, pipeline: merged, sources: [{1}], output: {2}}}
  object: {{kind: host_object, sources: [{1}]}}
  table: {{kind: embed, deps: k}}
)",
                          in_yaml(name), in_yaml(name + ".hip"), in_yaml(name + ".hsaco")));
}

}  // namespace

TEST_CASE("odd characters work in the names of files and of include folders") {
  for (const std::string& name : odd_names()) {
    INFO(name);
    const Workspace space;
    write_project(space, ".", name);
    // From the project's folder, a leading dash or @ starts an argument.
    Strings command{kgen_program()};
    append(command, stock().options);
    command.emplace_back("-B.");
    space.must(command);
    check_edits_are_noticed(space, ".", fmt::format("{0}/{0}.h", name));
  }
}

TEST_CASE("odd characters work in the source, build and toolchain folders") {
  for (const std::string& name : odd_names()) {
    INFO(name);
    const SdkTree sdk;
    sdk.add_llvm(name + "/llvm", 19);
    sdk.add_hip(name, 5);
    sdk.add_libraries(name + "/amdgcn/bitcode", old_libraries());
    const TestToolchain toolchain{.options = {"--rocm-path=" + sdk.path(name)}};
    const Workspace space(toolchain);
    write_project(space, name, "plain");
    space.write(name + "/math.cl",
                "#include <plain.h>\nkernel void NAME(global float* x) { *x = sin(*x); }\n");
    space.write(name + "/kgen.yaml",
                space.read(name + "/kgen.yaml") +
                    "  math: {kind: code_object, sources: math.cl, device_libs: true, flags: "
                    "[-Xclang, -finclude-default-header]}\n");
    space.must({kgen_program(), "./" + name, "-B", "./" + name + " out", toolchain.options[0]});
    CHECK(contains(space.read(name + " out/build.ninja"), sdk.path()));
    check_edits_are_noticed(space, name + " out", name + "/plain/plain.h");
  }
}

TEST_CASE("a tab or a line break in a path is refused by name") {
  for (const std::string escape : {"\\t", "\\n"}) {
    const std::string name = escape == "\\t" ? "a\tb" : "a\nb";
    const std::string shown = "a" + escape + "b";
    const Workspace space;
    const auto project = [](const std::string& keys) {
      return fmt::format("archs: gfx90a\ntargets:\n  k: {{kind: code_object, {}}}\n", keys);
    };
    for (const std::string& source : {name + "/k.c", std::string("k.c")}) {
      space.write(source, c_kernel("k"));
    }
    CHECK_HAS(space.refusal(project("sources: '*/k.c'")), shown);
    CHECK_HAS(space.refusal(project("sources: k.c, include_dirs: \"" + shown + "\"")), shown);
    CHECK_HAS(space.refusal(project("sources: k.c, output: \"" + shown + "\"")), shown);
    space.write(name + "/kgen.yaml", project("sources: k.c"));
    CHECK_HAS(space.refusal(project("sources: k.c"), {name}), shown);
  }
}

TEST_CASE("a user's text reaches the compiler, a command and the table unchanged") {
  const std::string text = R"(a b;$(touch x)`touch x`'&|>*#$HOME%s??/ü)";
  const Workspace space;
  space.write("k.c", "const char text[] = TEXT;\n" + c_kernel("k", "text[*out]"));
  space.write_program("keep.sh", "#!/bin/sh\nprintf '%s\\n' \"$@\" > kept.txt\n");
  const std::string file = "q\"\\n%s?\?=*.bin";
  space.write("data/" + file, "data");
  space.make(fmt::format(R"(archs: gfx90a
targets:
  k: {{kind: code_object, sources: k.c, defines: [{}]}}
  c: {{kind: command, outputs: kept.txt, run: [$(source_dir)/keep.sh, {}, '--out', '', '"\']}}
  table: {{kind: embed, sources: 'data/*'}}
)",
                         in_yaml("TEXT=\"" + text + "\""), in_yaml(text)));
  CHECK(contains(space.read("out/gfx90a/k.hsaco"), text));
  CHECK(space.read("out/kept.txt") == text + "\n--out\n\n\"\\\n");
  CHECK_FALSE(space.exists("out/x"));
  space.tool("clang", {"-std=c99", "-Werror", "-c", "out/table.c", "-o", "table.o"});
  CHECK(contains(space.read("table.o"), file));
  CHECK_HAS(space.must({"python3", "-c",
                        "import json; print(*json.load(open('out/compile_commands.json'))[0]"
                        "['arguments'])"}),
            text);
}

TEST_CASE("a header or a folder may have the name of an alias") {
  const Workspace space;
  const Strings names{"all", "install", "k", "gfx90a"};
  std::string includes;
  for (const std::string& name : names) {
    space.write(name, "");
    includes += fmt::format("#include \"{}\"\n", name);
  }
  space.write("other/k.c", c_kernel("k"));
  space.write("k.c", includes + c_kernel("k"));
  space.write("kgen.yaml",
              "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.c}\n"
              "  other: {kind: code_object, sources: 'other/*.c'}\n");
  Strings command{kgen_program()};
  append(command, stock().options);
  space.must(command);
  space.must({"ninja"});
  for (const std::string& name : names) {
    CHECK(space.has_no_work("."));
    space.write(name, "\n");
    CHECK(space.build({"-C", "."}) == Strings{"C gfx90a k.c"});
  }
  for (const std::string name : {"all", "install", "gfx90a"}) {
    CHECK_HAS(space.refusal("archs: gfx90a\ntargets:\n  " + name +
                            ": {kind: code_object, sources: k.c}\n"),
              "'" + name + "'");
  }
}

}  // namespace kgen::test
