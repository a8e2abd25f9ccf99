// The check that starts every build sees a change whatever its mtime, and only a change.
#include <fmt/format.h>

#include "tests/e2e/compiler_cache.h"
#include "tests/e2e/other_tools.h"
#include "tests/e2e/padding.h"
#include "tests/e2e/toolchain_trees.h"

namespace kgen::test {
namespace {

// The project lies in `p`. Its kernel is named by a header, so the output shows which was read.
class NamedKernel : public Workspace {
 public:
  explicit NamedKernel(const std::string& settings = "include_dirs: inc",
                       const TestToolchain& toolchain = stock())
      : Workspace(toolchain) {
    write("p/kgen.yaml", fmt::format("archs: gfx90a\ntargets:\n  k: {{kind: code_object, sources: "
                                     "'src/*.c', {}}}\n",
                                     settings));
    name("p/inc/name.h", "old");
    write("p/src/k.c", "#include \"name.h\"\n" + c_kernel("NAME"));
  }

  void name(const std::string& header, const std::string& kernel) const {
    write(header, "#define NAME " + kernel + "\n");
  }
  void shell(const std::string& script) const { must({"sh", "-ec", script}); }
  void start(Strings arguments = {}) const {
    arguments.emplace_back("p");
    generate(arguments);
    build();
    REQUIRE(has_no_work());
  }
  Strings built(const std::string& folder = "out") const {
    build({"-C", folder});
    return kernels(folder + "/gfx90a/k.hsaco");
  }
};

// Logs each call that compiles.
std::string logging_clang(const Workspace& space) {
  space.write_program("tools/clang",
                      fmt::format(R"(#!/bin/sh
case "$*" in *.kgen/tmp/*) echo "$*" >> {};; esac
exec {} "$@"
)",
                                  space.path("calls"), space.toolchain.tool("clang")));
  return "--tool=clang=" + space.path("tools/clang");
}

TEST_CASE("files that arrive with the mtimes of those they replace are noticed, on every Ninja") {
  const Strings ways{"cp -p new/inc/name.h p/inc/name.h",
                     "tar -C new -c . | tar -C p -x",
                     "cp -a new/. p",
                     "rm -r p; mv new p",
                     "mv p/inc gone; mv new/inc p/inc",
                     "rm -r p/inc; ln -s ../new/inc p/inc",
                     "ln -sf ../../new/inc/name.h p/inc"};
  const Strings ninjas = every_ninja();
  size_t turn = 0;
  for (const std::string& way : ways) {
    for (const bool generates : {false, true}) {
      const std::string& ninja = ninjas[turn++ % ninjas.size()];
      INFO(way, " ", ninja);
      const ScopedVariable path(
          "PATH", fmt::format("{}:{}", parent_of(ninja), environment_variable("PATH")));
      const NamedKernel space;
      space.shell("cp -a p new");
      space.name("new/inc/name.h", "new");
      space.shell("find p new -exec touch -d @1000 {} +");
      space.start();
      space.shell(way + "; find p/ -exec touch -h -d @1000 {} +");
      if (generates) space.generate({"p"});
      CHECK(space.built() == Strings{"new"});
      CHECK(space.has_no_work());
    }
  }
}

TEST_CASE("a glob's new file and an edit of kgen.yaml are noticed without a newer mtime") {
  const NamedKernel space("include_dirs: inc, defines: SECOND=one");
  const std::string age = "find p -exec touch -d @1000 {} +";
  space.shell(age);
  space.start();
  space.write("p/src/second.c", c_kernel("SECOND"));
  space.shell(age);
  CHECK(space.built() == Strings{"old", "one"});
  space.write("p/kgen.yaml", replace_all(space.read("p/kgen.yaml"), "=one", "=two"));
  space.shell(age);
  CHECK(space.built() == Strings{"old", "two"});
}

TEST_CASE("saving a source or a header generates nothing, nor do an editor's own files") {
  const NamedKernel space;
  space.start();
  // Every generation writes this anew, and the check only reads it.
  const auto generation = [&] { return stamp_of(space.path("out/.kgen/outputs")); };
  space.remove("out/.kgen/outputs");
  space.write("p/src/.k.c.swp", "");
  space.write("p/src/k.c~", "");
  CHECK(space.build() == Strings{});
  replace_by_older(space, "p/src/k.c", "#include <name.h>\n" + c_kernel("NAME", "2"));
  replace_by_older(space, "p/inc/name.h", "#define NAME new\n");
  space.shell("touch p/kgen.yaml");
  CHECK(space.built() == Strings{"new"});
  CHECK(generation() == 0);
  space.write("p/src/second.c", c_kernel("second"));
  space.build();
  CHECK(generation() != 0);
}

TEST_CASE("headers are followed wherever they lie or come to lie") {
  SUBCASE("an include folder outside the project that does not exist yet") {
    const NamedKernel space("include_dirs: [../later/deep, inc]");
    space.start();
    space.name("later/deep/name.h", "new");
    CHECK(space.built() == Strings{"new"});
  }
  SUBCASE("a header outside every include folder") {
    const NamedKernel space;
    space.name("far/.hidden/name.h", "old");
    space.write("p/inc/name.h", "#include \"" + space.path("far/.hidden/name.h") + "\"\n");
    space.start();
    replace_by_older(space, "far/.hidden/name.h", "#define NAME new\n");
    CHECK(space.built() == Strings{"new"});
  }
  SUBCASE("a link that a name climbs out of") {
    const NamedKernel space("include_dirs: link");
    space.name("one/name.h", "old");
    space.name("two/name.h", "new");
    space.shell("mkdir one/in two/in; ln -s ../one/in p/link");
    space.write("p/src/k.c", "#include <../name.h>\n" + c_kernel("NAME"));
    space.start();
    space.shell("ln -sfn ../two/in p/link");
    CHECK(space.built() == Strings{"new"});
  }
  SUBCASE("a dangling link whose file arrives") {
    const NamedKernel space;
    link_to(space.path("far/name.h"), space.path("p/src/name.h"));
    space.start();
    space.name("far/name.h", "new");
    CHECK(space.built() == Strings{"new"});
  }
  SUBCASE("a header beside the source that takes the place of the toolchain's") {
    for (const std::string include :
         {"#include \"stddef.h\"",
          "#define Q(x) #x\n#define R(x) Q(x)\n#define C(a) R(std##a.h)\n#include C(def)"}) {
      const NamedKernel space;
      space.write("p/src/k.c", "#include <name.h>\n" + include + "\n" + c_kernel("NAME"));
      space.start();
      space.write("p/src/stddef.h", "#undef NAME\n#define NAME new\n");
      CHECK(space.built() == Strings{"new"});
    }
  }
}

TEST_CASE("a new header in the toolchain's folders counts, for the check and for a cache") {
  for (const std::string test :
       {"__has_include(<extra/name.h>)", "HAS(<extra/name.h>)", "__has_include(WANTED)"}) {
    CAPTURE(test);
    SdkTree sdk;
    sdk.add_libraries("amdgcn/bitcode", old_libraries());
    sdk.link("include/hip", "/usr/include/hip");
    sdk.link("share/hip/version", "/usr/share/hip/version");
    sdk.write("include/extra/other.h", "");
    const TestToolchain toolchain{
        .options = {"--rocm-path=" + sdk.path(), "--llvm-path=" + stock().llvm_root},
        .llvm_root = stock().llvm_root};
    const CompilerCache cache(true);
    const Workspace space(toolchain);
    space.write("k.hip",
                fmt::format("#define HAS(x) __has_include(x)\n#define WANTED <extra/name.h>\n"
                            "#if {}\n{}#else\n{}#endif\n",
                            test, hip_kernel("with"), hip_kernel("without")));
    space.make("archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: k.hip}\n",
               test.starts_with("HAS") ? Strings() : cache.option());
    sdk.write("include/extra/name.h", "");
    space.build();
    CHECK(space.kernels("out/gfx90a/k.hsaco") == Strings{"with"});
  }
}

TEST_CASE("a library that the linker would now find first is linked") {
  const Workspace space;
  const auto add_library = [&](const std::string& folder, int value) {
    space.write(folder + "/f.c", fmt::format("int f(void) {{ return {}; }}\n", value));
    space.must({"sh", "-ec", "cd " + folder + "; gcc -c f.c; ar rc libf.a f.o"});
  };
  add_library("second", 2);
  space.write("main.c", "int f(void);\nint main(void) { return f(); }\n");
  space.make(
      "archs: gfx90a\ntargets:\n  app: {kind: executable, sources: main.c, host_link_flags: "
      "[-L$(source_dir)/first, -L$(source_dir)/second, -lf]}\n");
  add_library("first", 1);
  space.build();
  CHECK(space.run({space.path("out/bin/app")}).status == 1);
}

TEST_CASE("a file whose name macros put together for .incbin is tracked") {
  const std::map<std::string, std::string> sources{
      {"k.c",
       "#define PATH(n) \"bl\" #n \".bin\"\n__asm__(\".pushsection .rodata\\n.incbin \\\"\" "
       "PATH(ob) \"\\\"\\n.popsection\");\n" +
           c_kernel("k")},
      {"k.s", ".macro take n\n.incbin \"bl\\n\\().bin\"\n.endm\n.rodata\ntake ob\n"}};
  for (const auto& [name, text] : sources) {
    CAPTURE(name);
    const Workspace space;
    space.write(name, text);
    space.write("data/blob.bin", "first");
    space.make("archs: gfx90a\ntargets:\n  k: {kind: code_object, include_dirs: data, sources: " +
               name + "}\n");
    replace_by_older(space, "data/blob.bin", "later");
    space.build();
    CHECK(contains(space.read("out/gfx90a/k.hsaco"), "later"));
  }
}

TEST_CASE("clang's configuration files count, with what they include") {
  const SdkTree sdk;
  sdk.add_configurable_llvm("llvm", 19);
  const TestToolchain toolchain{.options = {"--llvm-path=" + sdk.path("llvm")},
                                .llvm_root = stock().llvm_root};
  const CompilerCache cache(true);
  const NamedKernel space("include_dirs: inc", toolchain);
  space.name("p/inc/name.h", "SET");
  space.start(cache.option());
  sdk.write("llvm/bin/clang.cfg", "-DSET=one @inner");
  sdk.write("llvm/bin/inner", "         ");
  set_modified(sdk.path("llvm/bin/inner"), long_ago);
  CHECK(space.built() == Strings{"one"});
  sdk.write("llvm/bin/inner", "-Done=two");
  set_modified(sdk.path("llvm/bin/inner"), long_ago);
  CHECK(space.built() == Strings{"two"});
  sdk.remove("llvm/bin/clang.cfg");
  CHECK(space.built() == Strings{"SET"});
}

TEST_CASE("a configuration file among the flags counts, with what it includes") {
  const NamedKernel space("include_dirs: inc, flags: --config=$(source_dir)/own.cfg");
  space.write("p/own.cfg", "@inner");
  space.write("p/inner", "-Dold=one");
  space.start();
  replace_by_older(space, "p/inner", "-Dold=two");
  CHECK(space.built() == Strings{"two"});
}

TEST_CASE("a touch, a fresh checkout and a restored build folder run no compiler") {
  for (const std::string& ninja : every_ninja()) {
    CAPTURE(ninja);
    const ScopedVariable path("PATH",
                              fmt::format("{}:{}", parent_of(ninja), environment_variable("PATH")));
    const NamedKernel space;
    space.write("p/kgen.yaml",
                std::string(bare_hip) +
                    "archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: '*.hip'}\n");
    space.write("p/long.h", "#pragma once" + padding());
    for (const std::string name : {"a", "b", "c"}) {
      space.write("p/" + name + ".hip", "#include \"long.h\"\n" + hip_kernel(name));
    }
    space.start({logging_clang(space)});
    REQUIRE(contains(space.read("calls"), "-include-pch"));
    space.remove("calls");
    for (const std::string script :
         {"touch p/* tools/clang", "cp -r p new; rm -r p; mv new p",
          "cp -r out new; rm -r out; mv new out", "find out -exec touch -d @1000 {} +",
          "find out -exec touch -d '1 hour' {} +"}) {
      INFO(script);
      space.shell(script);
      space.build();
      space.build();
      CHECK_FALSE(space.exists("calls"));
      CHECK(space.has_no_work());
    }
    // The precompiled header has outlived all of that, and is still of use.
    space.write("p/a.hip", "#include \"long.h\"\n" + hip_kernel("d"));
    CHECK(space.built() == Strings{"b", "c", "d"});
    CHECK(std::ranges::count_if(split(space.read("calls"), "\n"), [](const std::string& call) {
            return contains(call, "a.hip") && !contains(call, " -E ");
          }) == 1);
  }
}

TEST_CASE("a touch counts for a source that names its own mtime") {
  const NamedKernel space;
  space.write("p/src/k.c", "const char when[] = __TIMESTAMP__;\n" + c_kernel("k", "when[*out]"));
  space.start();
  space.shell("touch -d 2001-06-01 p/src/k.c");
  space.build();
  CHECK(contains(space.read("out/gfx90a/k.hsaco"), " 2001"));
}

TEST_CASE("a build folder recovers by itself") {
  const NamedKernel space("include_dirs: inc, defines: old=one");
  space.start();
  const auto edit = [&] {
    space.write("p/kgen.yaml", replace_all(space.read("p/kgen.yaml"), "=one", "=two"));
  };
  std::string folder = "out";
  SUBCASE("from a deleted .kgen") {
    space.remove("out/.kgen");
    CHECK(space.built() == Strings{"one"});
    space.remove("out/.kgen");
    space.generate({"p"});
    edit();
  }
  SUBCASE("from damaged state") {
    space.shell("truncate -s 30 out/.kgen/index out/.kgen/generator-inputs out/.kgen/inputs/*");
    edit();
  }
  SUBCASE("from a restore with newer mtimes than an edit") {
    edit();
    space.shell("tar -c out > out.tar; rm -r out; tar -xmf out.tar");
  }
  SUBCASE("from a move away from the project") {
    space.rename("out", folder = "far/away");
    edit();
  }
  CHECK(space.built(folder) == Strings{"two"});
  CHECK(space.has_no_work(folder));
}

TEST_CASE("a half-finished build that is restored with one mtime for all is finished") {
  const NamedKernel space;
  space.start();
  space.name("p/inc/name.h", "new");
  const std::string goals = space.must({"ninja", "-C", "out", "-t", "targets", "all"});
  const std::string object = starting_with(split(goals, "\n"), ".kgen/obj/").at(0);
  space.build({object.substr(0, object.find(':'))});
  space.shell("find p out -exec touch -d @1000 {} +");
  CHECK(space.built() == Strings{"new"});
}

TEST_CASE("a build whose kgen or project has gone names the command to run") {
  const NamedKernel space;
  space.shell("mkdir 'a $b'; cp " + kgen_program() + " 'a $b'");
  Strings command{space.path("a $b/kgen"), "p", "-B", "out"};
  append(command, stock().options);
  space.must(command);
  space.rename("a $b", "bin");
  const ProcessResult failed = space.try_build();
  REQUIRE_FALSE(failed.ok());
  const std::string hint = starting_with(split(failed.output, "\n"), "hint: run: ").at(0);
  space.must({"sh", "-c", hint.substr(hint.find("cd "))},
             {"PATH=" + space.path("bin") + ":" + environment_variable("PATH")});
  CHECK(space.built() == Strings{"old"});

  space.rename("p", "q");
  CHECK_HAS(space.try_build().output, "run 'kgen PROJECT -B " + space.path("out") + "'");
  space.generate({"q"});
  CHECK(space.built() == Strings{"old"});
}

TEST_CASE("a command follows the tabs in its depfile, and its own program") {
  for (const char* rule : {R"(g.txt:\t../data\n)", R"(g.txt: \\\n\t../data\n)"}) {
    const Workspace space;
    space.write("data", "one");
    space.write_program("make",
                        fmt::format("#!/bin/sh\ncp ../data g.txt\nprintf '{}' > g.d\n", rule));
    space.make(
        "targets:\n  g: {kind: command, run: [$(source_dir)/make], outputs: g.txt, depfile: "
        "g.d}\n");
    replace_by_older(space, "data", "two");
    space.build();
    CHECK(space.read("out/g.txt") == "two");
    replace_by_older(space, "make", "#!/bin/sh\ntouch g.txt\necho ../data > g.d\n");
    CHECK_HAS(space.try_build().output, "the depfile 'g.d' has no rule");
  }
}

TEST_CASE("a folder can be a command's output") {
  const NamedKernel space("include_dirs: [$(build_dir)/made/deep, inc]");
  const std::string yaml = space.read("p/kgen.yaml");
  space.write("p/kgen.yaml", yaml +
                                 "  tree: {kind: command, run: [sh, $(source_dir)/make.sh], "
                                 "outputs: made, install: share}\n");
  const auto make = [&](const std::string& lines) {
    space.write("p/make.sh", "mkdir -p made/deep\n" + lines);
  };
  make("touch made/deep/first.h; ln -s deep made/link");
  space.start({"--install-prefix", space.path("prefix")});
  space.build({"install"});
  CHECK(space.exists("prefix/share/made/link/first.h"));

  for (const std::string kernel : {"one", "two"}) {
    make("echo '#define NAME " + kernel + "' > made/deep/name.h");
    CHECK(space.built() == Strings{kernel});
    CHECK_FALSE(space.exists("out/made/deep/first.h"));
    CHECK(space.has_no_work());
  }
  space.write("p/make.sh", space.read("p/make.sh") + " # The same.");
  CHECK(space.build() == Strings{"RUN tree"});

  space.write("p/kgen.yaml", yaml);
  CHECK(space.built() == Strings{"old"});
  CHECK_FALSE(space.exists("out/made"));
}

TEST_CASE("after ninja -t clean, which cannot remove a command's folder, the build is whole") {
  const NamedKernel space("include_dirs: $(build_dir)/made, deps: tree");
  space.write("p/kgen.yaml", space.read("p/kgen.yaml") +
                                 "  tree: {kind: command, run: [cp, -r, $(source_dir)/inc, made], "
                                 "inputs: inc/name.h, outputs: made}\n");
  space.start();
  CHECK_HAS(space.try_build({"-t", "clean"}).output, "remove(made): Directory not empty");
  CHECK_FALSE(space.exists("out/gfx90a/k.hsaco"));
  CHECK(space.built() == Strings{"old"});
  space.try_build({"-t", "clean"});
  space.remove("out/made");
  CHECK(space.built() == Strings{"old"});
  CHECK(space.has_no_work());
}

TEST_CASE("a folder that is swapped while a compile runs has it compiled again") {
  const NamedKernel space;
  space.name("next/name.h", "new");
  space.write_program("tools/clang", fmt::format(R"(#!/bin/sh
{} "$@" || exit
case "$*" in *k.c*) if [ -e ../next ]; then mv ../p/inc ../last; mv ../next ../p/inc; fi;; esac
)",
                                                 stock().tool("clang")));
  space.generate({"p", "--tool", "clang=" + space.path("tools/clang")});
  REQUIRE(space.built() == Strings{"old"});
  CHECK(space.built() == Strings{"new"});
}

}  // namespace
}  // namespace kgen::test
