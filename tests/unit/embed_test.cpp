// The generated table compiles, links and answers, as C and as C++.
#include "generator/embed/embed.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "generator/embed/c_text.h"
#include "rules/amdgpu/generic_targets.h"
#include "rules/base/failure.h"
#include "rules/base/hash.h"
#include "tests/support/folder.h"
#include "tests/support/places.h"

using namespace kgen;
using namespace kgen::test;
using doctest::Contains;

namespace {

const Strings gcc_c{"gcc", "-xc", "-std=c99"};
const Strings gcc_cpp{"g++", "-xc++", "-std=c++11"};
const Strings clang_c{stock().tool("clang"), "-xc", "-std=c17"};
const Strings clang_cpp{stock().tool("clang"), "-xc++", "-std=c++20"};

struct Program {
  Folder folder;
  Strings tables;
  std::string includes;

  EmbeddedFile file(const std::string& name, const std::string& target = "k",
                    const std::string& target_id = "", const std::string& content = "x") {
    const std::string input = "input" + to_hex(hash_of(name));
    folder.write(input, content);
    return {name, target, target_id, folder.path(input)};
  }

  void embed(EmbedSpec spec) {
    const std::string stem = fmt::format("table{}?\?-", includes.size());
    spec.header_name = stem + ".h";
    write_embed_header(spec, folder.path(spec.header_name));
    includes += fmt::format("#include \"{0}\"\n#include \"{0}\"\n",
                            replace_all(spec.header_name, "?", "?\\\n"));
    if (spec.header_only) return;
    write_embed_source(spec, folder.path(stem + ".c"));
    tables.push_back(stem + ".c");
  }

  std::string compile(Strings compiler, const std::string& source) const {
    append(compiler, {"-O2", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow",
                      "-Werror", "-c", source, "-o", source + ".o"});
    folder.must(compiler);
    return source + ".o";
  }

  // What a `main` with this body prints.
  std::string run(const std::string& body, const Strings& user_compiler = gcc_c,
                  const Strings& table_compiler = gcc_c) const {
    folder.write("main.c",
                 fmt::format("{}#include <stdio.h>\nint main(void) {{\n{}\n}}\n", includes, body));
    Strings link{"gcc", "-o", "main", compile(user_compiler, "main.c")};
    for (const std::string& table : tables) link.push_back(compile(table_compiler, table));
    folder.must(link);
    return folder.must({folder.path("main")});
  }
};

// Every byte value, in a length that is no whole number of units and past C's limit on a literal.
std::string binary_content() {
  std::string content;
  for (int index = 0; index < 300001; ++index) {
    content += static_cast<char>(index * 7 + index / 256);
  }
  return content;
}

}  // namespace

TEST_CASE("names and bytes survive every compiler, and both languages link together") {
  const std::string odd_name = "a \"b\" \\ ?\?/ */ é\n@$ {}1";
  const std::string content = binary_content();
  for (const bool header_only : {false, true}) {
    Program program;
    program.embed(
        {.symbol = "t",
         .cpp_namespace = "a::b",
         .header_only = header_only,
         .files = {program.file(odd_name, "\"", "", content), program.file("empty", "k", "", "")}});
    program.embed({.symbol = "t", .header_only = header_only});
    CHECK_FALSE(contains(program.folder.must({"grep", "-rh", "", "--include=table*"}),
                         program.folder.path()));
    const std::string body = R"(
      for (size_t index = 0; index < a_b_t_count; ++index) {
        const a_b_t_file* file = a_b_t_find(a_b_t_files[index].name);
        printf("%s|%s|%zu|", file->name, file->target, (size_t)file->data % 4096);
        fwrite(file->data, 1, file->size, stdout);
      }
      printf("%zu%d%d", t_count, !t_find("empty"), !t_find_for_device("gfx90a", NULL));
      #ifdef __cplusplus
      const a::b::t_file* found = a::b::t_find("empty");
      return found != &a::b::t_files[a::b::t_count - 1] || a::b::t_find_for_device("", NULL);
      #endif)";
    const std::string expected = fmt::format("{}|\"|0|{}empty|k|0|011", odd_name, content);
    for (const auto& [user, table] : {std::pair{gcc_c, clang_cpp},
                                      {gcc_cpp, clang_c},
                                      {clang_c, gcc_cpp},
                                      {clang_cpp, gcc_c}}) {
      INFO(join(user, " "), ", header_only ", header_only);
      CHECK((program.run(body, user, table) == expected));
    }
  }
}

TEST_CASE("look-up by name and by device") {
  Program program;
  EmbedSpec spec{.symbol = "t", .files = {program.file("all.hipfb"), program.file("x/all.hipfb")}};
  for (const std::string id :
       {"gfx9-generic", "gfx9-generic:xnack+", "gfx906", "gfx90a", "gfx90a:xnack-",
        "gfx90a:sramecc+:xnack-", "gfx908:xnack+", "gfx11-generic", "gfx1101", "gfx11-7-generic",
        "gfx12-5-generic", "gfx13-generic"}) {
    spec.files.push_back(program.file(id + "/k", "k", id));
  }
  spec.files.push_back(program.file("gfx90a/other.hsaco", "other", "gfx90a"));
  program.embed(spec);

  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(t_find("gfx906/k"))", "gfx906/k"},
      {R"(t_find("other.hsaco"))", "gfx90a/other.hsaco"},
      {R"(t_find("all.hipfb"))", "all.hipfb"},
      {R"(t_find("k"))", "none"},
      {R"(t_find(NULL))", "none"},
      {R"(t_find_for_device("gfx90a:xnack-:sramecc+", NULL))", "gfx90a:sramecc+:xnack-/k"},
      {R"(t_find_for_device("amdgcn-amd-amdhsa--gfx90a:sramecc-:xnack-", NULL))",
       "gfx90a:xnack-/k"},
      {R"(t_find_for_device("gfx90a:sramecc+:xnack+", NULL))", "gfx90a/k"},
      {R"(t_find_for_device("gfx90a:xnack-", "other"))", "gfx90a/other.hsaco"},
      {R"(t_find_for_device("gfx90a", "other.hsaco"))", "gfx90a/other.hsaco"},
      {R"(t_find_for_device("gfx906", "other"))", "none"},
      {R"(t_find_for_device("gfx906:xnack+", NULL))", "gfx906/k"},
      {R"(t_find_for_device("gfx900:xnack+", NULL))", "gfx9-generic:xnack+/k"},
      {R"(t_find_for_device("gfx900:xnack-", NULL))", "gfx9-generic/k"},
      {R"(t_find_for_device("gfx908:xnack-", NULL))", "none"},
      {R"(t_find_for_device("gfx908", NULL))", "none"},
      {R"(t_find_for_device("gfx1101", NULL))", "gfx1101/k"},
      {R"(t_find_for_device("gfx1151", NULL))", "gfx11-generic/k"},
      {R"(t_find_for_device("gfx1154", NULL))", "gfx11-generic/k"},
      {R"(t_find_for_device("gfx1171", NULL))", "gfx11-7-generic/k"},
      {R"(t_find_for_device("gfx1251", NULL))", "gfx12-5-generic/k"},
      {R"(t_find_for_device("gfx1310", NULL))", "gfx13-generic/k"},
      {R"(t_find_for_device("gfx11-generic", NULL))", "gfx11-generic/k"},
      {R"(t_find_for_device("gfx110", NULL))", "none"},
      {R"(t_find_for_device("", NULL))", "none"},
      {R"(t_find_for_device(NULL, NULL))", "none"}};
  std::string body = "const t_file* file;";
  std::string expected;
  for (const auto& [call, name] : cases) {
    body += fmt::format(R"(file = {}; printf("%s: %s\n", {}, file ? file->name : "none");)", call,
                        c_string(call));
    expected += fmt::format("{}: {}\n", call, name);
  }
  CHECK(program.run(body) == expected);
}

TEST_CASE("a header-only table names each file as an array of its exact size") {
  Program program;
  program.embed({.symbol = "t",
                 .cpp_namespace = "n",
                 .header_only = true,
                 .files = {program.file("gfx90a-xnack+/k.bin", "k", "", "plus!"),
                           program.file("gfx90a-xnack-/k.bin", "k", "", "abc")}});
  const std::string body = R"(printf("%zu %zu %c", sizeof PREFIX_gfx90a_xnack_plus_k_bin,
      PREFIX_gfx90a_xnack_k_bin_size, PREFIX_gfx90a_xnack_k_bin[2]);)";
  CHECK(program.run(replace_all(body, "PREFIX", "n_t"), gcc_c) == "5 3 c");
  CHECK(program.run(replace_all(body, "PREFIX", "n::t"), clang_cpp) == "5 3 c");
}

TEST_CASE("the header of a table with a source does not read the files") {
  const Folder folder;
  const EmbedSpec spec{.symbol = "t", .files = {{.name = "k", .path = folder.path("absent")}}};
  write_embed_header(spec, folder.path("t.h"));
  CHECK(contains(folder.read("t.h"), "t_find"));
  CHECK_THROWS_WITH_AS(write_embed_source(spec, folder.path("t.c")), Contains("absent"), Failure);
}

TEST_CASE("names that C cannot take are refused") {
  const auto refuses = [](const EmbedSpec& spec, const char* message) {
    CHECK_THROWS_WITH_AS(check_embed_spec(spec), Contains(message), Failure);
  };
  refuses({.symbol = "my-table"}, "not a C identifier");
  refuses({.symbol = "1st"}, "not a C identifier");
  refuses({.symbol = "t", .cpp_namespace = "a:b"}, "not a C++ namespace");
  refuses({.symbol = "t", .header_name = "a\"b.h"}, "cannot include");
  refuses({.symbol = "t", .files = {{"k"}, {"k"}}}, "two embedded files");
  refuses({.symbol = "t", .header_only = true, .files = {{"a-b"}, {"a.b"}}}, "C name 't_a_b'");
  refuses({.symbol = "t", .header_only = true, .files = {{"count"}}}, "C name 't_count'");
}

TEST_CASE("a file that no device could find is refused") {
  CHECK_THROWS_WITH_AS(check_embed_spec({.symbol = "t", .files = {{"k", "k", "gfx99-generic"}}}),
                       Contains("which chips run gfx99-generic"), Failure);
}

TEST_CASE("every generic target that clang knows has its chips") {
  const Strings known = split(Folder().must({current().tool("clang"), "--target=amdgcn-amd-amdhsa",
                                             "-nogpulib", "--print-supported-cpus"}),
                              " \t\n");
  size_t count = 0;
  for (const std::string& name : known) {
    if (!name.ends_with("-generic")) continue;
    ++count;
    CHECK(std::ranges::count(generic_targets(), name, &GenericTarget::name) == 1);
  }
  CHECK(count >= 6);
  CHECK(std::string(generic_target_of("gfx950")) == "gfx9-4-generic");
  CHECK(generic_target_of("gfx90a").empty());
}
