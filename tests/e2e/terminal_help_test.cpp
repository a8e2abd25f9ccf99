// What a user sees in the terminal and the editor: help, completion, progress and compiler errors.
#include <fmt/format.h>

#include "tests/e2e/json_query.h"

namespace kgen::test {

TEST_CASE("help has examples, and a wrong command line exits 2 with a hint") {
  const Folder folder;
  CHECK_HAS(folder.must({kgen_program(), "--help"}), "Examples:\n  kgen && ninja");
  CHECK(matches_pattern("kgen [0-9]*.[0-9]*.[0-9]*\n", folder.must({kgen_program(), "--version"})));
  for (const auto& [words, hint] :
       std::map<std::string, std::string>{{"descrbe k", "did you mean 'describe'?"},
                                          {"frobnicate", "the commands are init, adopt, check"},
                                          {"--varient=x", "did you mean '--variant'?"},
                                          {"report --markdwn", "did you mean '--markdown'?"},
                                          {"report --json --markdown", "see 'kgen report --help'"},
                                          {"describe", "see 'kgen describe --help'"},
                                          {"completion csh", "see 'kgen completion --help'"}}) {
    const ProcessResult result =
        folder.run(split(kgen_program() + "\n" + replace_all(words, " ", "\n"), "\n"));
    CHECK(result.status == 2);
    CHECK_HAS(result.output, "hint: " + hint);
  }
}

TEST_CASE("the man page formats cleanly and has every option of --help") {
  const Folder folder;
  folder.write("kgen.1", folder.must({kgen_program(), "man"}));
  CHECK(folder.must({"groff", "-man", "-ww", "-z", "kgen.1"}).empty());
  const std::string page = folder.must({"groff", "-man", "-Tascii", "-P-cbou", "kgen.1"});
  const std::string help =
      folder.must({kgen_program(), "--help"}) + folder.must({kgen_program(), "report", "--help"});
  for (const std::string& option : starting_with(split(help, " ,\n"), "--")) {
    CHECK_HAS(page, option);
  }
  CHECK_HAS(page, "kgen && ninja");
  CHECK_LACKS(page, "--regenerate");
}

TEST_CASE("bash, fish and zsh complete commands, options and choices") {
  const Folder folder;
  for (const std::string shell : {"bash", "fish"}) {
    folder.write(shell, folder.must({kgen_program(), "completion", shell}));
  }
  folder.write("zsh/_kgen", folder.must({kgen_program(), "completion", "zsh"}));
  // zsh completes only in its line editor, so the line is typed into one.
  folder.write("type.zsh", R"zsh(zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'fpath=($PWD/zsh $fpath); autoload compinit; compinit -uD; kgen() { print "<$*>" }'
zpty -w shell "$1"$'\t'
zpty -w shell 'print DO""NE'
zpty -r shell seen '*DONE*'
zpty -d shell
print -r -- $seen
)zsh");
  const Strings home{"HOME=" + folder.path(), "XDG_CACHE_HOME", "TERM=xterm"};
  for (const auto& [typed, word] : std::map<std::string, std::string>{
           {"desc", "describe"}, {"report --mark", "--markdown"}, {"matrix --by f", "family"}}) {
    CHECK(folder.must({"bash", "-c",
                       "source ./bash; COMP_WORDS=(kgen $0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                       "_kgen; echo ${COMPREPLY[*]}",
                       typed}) == word + "\n");
    CHECK_HAS(folder.must({"fish", "-Nc", "source ./fish; complete -C 'kgen " + typed + "'"}, home),
              word + "\t");
    CHECK_HAS(folder.must({"timeout", "60", "zsh", "-f", "type.zsh", "kgen " + typed}, home),
              word + ">");
  }
}

TEST_CASE("progress lines are short, and errors keep their colour and name the user's file") {
  const Workspace space;
  const std::string start = "#include <hip/hip_runtime.h>\n#include \"tile.h\"\n";
  space.write("src/tile.h", "template <class T> __device__ int size() { return T::size; }\n");
  space.write("src/a.hip", start + hip_kernel("a"));
  space.write("src/b.hip", start + hip_kernel("b"));
  const Strings steps =
      space.make("archs: gfx90a\ntargets:\n  k: {kind: code_object, sources: src/*.hip}\n");
  CHECK(has(steps, "HIP gfx90a src/a.hip"));
  CHECK(!starting_with(steps, "PCH gfx90a ").empty());
  for (const std::string& step : steps) {
    CHECK_MESSAGE(matches_pattern("[A-Z]* gfx90a ?*", step), step);
  }
  for (const std::string& step : steps) CHECK(step.size() < 40);

  // Ninja prints the failed command, which names kgen's own files, and then its messages.
  const auto messages = [&](const Strings& environment) {
    const ProcessResult result = space.run({"ninja", "-j1", "-C", "out"}, environment);
    CHECK(!result.ok());
    return result.output.substr(result.output.find('\n', result.output.rfind(" --run ")));
  };
  space.write("src/a.hip", start + hip_kernel("a", "size<float>()"));
  CHECK_HAS(messages({"CLICOLOR_FORCE=1", "NO_COLOR"}), "\x1b[0;1;31merror: ");
  const std::string plain = messages({"CLICOLOR_FORCE=1", "NO_COLOR=1"});
  CHECK_LACKS(plain, "\x1b");
  CHECK_HAS(plain, "\n../src/tile.h:1:51: error: ");
  CHECK_HAS(plain, "\n../src/a.hip:3:");
  CHECK_LACKS(plain, ".kgen");

  space.write("src/tile.h", "\nint broken = ;\n");
  const std::string in_header = messages({"NO_COLOR=1"});
  CHECK_HAS(in_header, "\n../src/tile.h:2:14: error: ");
  CHECK_LACKS(in_header, ".kgen");
}

TEST_CASE("clangd finds nothing wrong in the HIP, OpenCL and C examples") {
  for (const auto& [example, file] : std::map<std::string, std::string>{
           {"fatbin", "saxpy.hip"}, {"opencl", "box_blur.cl"}, {"freestanding", "fill.c"}}) {
    const Workspace space;
    space.copy_example(example);
    space.generate({"--editor-arch=gfx90a"});
    CHECK(json_query(space.read("out/compile_commands.json"),
                     fmt::format("*[a.split('=')[1] for e in j if e['file'].endswith('/{}') "
                                 "for a in e['arguments'] if '=gfx' in a]",
                                 file)) == "gfx90a");
    const std::string log =
        space.must({"clangd-19", "--check=" + file, "--compile-commands-dir=out"});
    CHECK_HAS(log, "Compile command from CDB");
    CHECK_HAS(log, "All checks completed, 0 errors");
  }
}

}  // namespace kgen::test
