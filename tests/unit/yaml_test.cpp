#include <doctest/doctest.h>
#include <fmt/format.h>

#include "generator/yaml/limits.h"
#include "generator/yaml/node.h"
#include "rules/base/failure.h"
#include "tests/support/folder.h"

namespace kgen {
namespace {

using namespace std::string_view_literals;

std::string spell(const Node& node) {
  if (node.type == Node::Type::null) return "<" + node.text + ">";
  if (node.type == Node::Type::scalar) return node.quoted ? "'" + node.text + "'" : node.text;
  Strings parts;
  for (const Node& item : node.items) parts.push_back(spell(item));
  for (const Entry& entry : node.entries) parts.push_back(entry.key + "=" + spell(entry.value));
  return node.type == Node::Type::list ? "[" + join(parts, " ") + "]"
                                       : "{" + join(parts, " ") + "}";
}

struct Parsed {
  explicit Parsed(std::string_view text)
      : file(make_source_file(text, "k")), root(parse_yaml(file, diagnostics)) {}

  SourceFile file;
  Diagnostics diagnostics;
  std::optional<Node> root;
};

// The tree in short, or each error as `k:line:column message | hint`.
std::string read(std::string_view text) {
  const Parsed parsed(text);
  if (parsed.root) return spell(*parsed.root);
  Strings errors;
  for (const Diagnostic& error : parsed.diagnostics.all()) {
    errors.push_back(fmt::format("{} {} | {}", error.where.text(), error.message, error.hint));
  }
  return join(errors, "\n");
}

void refused(std::string_view text, std::string_view start, std::string_view fix) {
  const std::string result = read(text).substr(0, 1000);
  CHECK_MESSAGE((result.starts_with(start) && contains(result, fix)), text.substr(0, 80), " gave ",
                result);
}

std::string repeated(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

}  // namespace

TEST_CASE("scalars stay text, and nulls keep their spelling") {
  CHECK(read("a: [no, 010, 1.10, gfx90a:xnack+, $(arch), '~', \"x\\ty\"]\nb: |\n  c\n") ==
        "{a=[no 010 1.10 gfx90a:xnack+ $(arch) '~' 'x\ty'] b='c\n'}");
  CHECK(read("a:\nnull: ~\nb:\nnullable: NULL # c\nc: [x,,null]") ==
        "{a=<> null=<~> b=<> nullable=<NULL> c=[x <> <null>]}");
  CHECK(read("---\na: 1\n...\n") == "{a=1}");
  CHECK(read("# c\n{\n\t\"a\": [1,\n\t\t2]\n}") == "{a=[1 2]}");
}

TEST_CASE("every value knows where it was written") {
  const Parsed parsed("a:\n\nb: &x [&y -Wl,--z]\nc:\n  - d\n  -\n  - *y\n");
  REQUIRE(parsed.root);
  const Node& flow = *parsed.root->find("b");
  const Node& block = *parsed.root->find("c");
  CHECK(parsed.root->find("a")->where.text() == "k:1:1");
  CHECK(parsed.root->entries[1].where.text() == "k:3:1");
  CHECK(flow.flow);
  CHECK(flow.items[0].where.text() == "k:3:11");
  CHECK(flow.items[1].where.offset == flow.items[0].where.offset + 4);
  CHECK_FALSE(block.flow);
  CHECK(block.items[1].where.text() == "k:6:3");
  CHECK(block.items[2].where == flow.items[0].where);
  CHECK(parsed.root->find("z") == nullptr);
  CHECK(Parsed("# c\n {a: b}").root->find("a")->where.text() == "k:2:6");
}

TEST_CASE("byte order marks and all line endings are read alike") {
  for (const std::string_view text : {"\uFEFFa: 1\nb: é", "a: 1\r\nb: é\r\n", "a: 1\rb: é\r"}) {
    CHECK(make_source_file(text, "k").text == "a: 1\nb: é\n");
    CHECK(read(text) == "{a=1 b=é}");
  }
}

TEST_CASE("other encodings and control characters are refused") {
  refused(
      "\xff\xfe"
      "a\0:\0"sv,
      "k:1:1 the file is in UTF-16", "save it as UTF-8");
  refused("\0a\0:"sv, "k:1:1 the file is in UTF-16", "save it as UTF-8");
  refused("a: caf\xe9\n", "k:1:7 the byte 0xE9", "UTF-8");
  refused("a: \xc0\xaf", "k:1:4 the byte 0xC0", "UTF-8");
  refused("a: \xed\xa0\x80", "k:1:4 the byte 0xED", "UTF-8");
  refused("a: b\x04", "k:1:5 the file holds the control character U+0004", "delete it");
  refused("a: b\0"sv, "k:1:5 the file holds the control character U+0000", "delete it");
  refused(R"(a: "b\0")", "k:1:4 an escape", "single quotes");
  refused(R"(a: "C:\dir")", "k:1:7 in double quotes a backslash", "single quotes");
}

TEST_CASE("aliases are expanded, and own keys win over earlier merges over later ones") {
  CHECK(read("a: &a [x]\nb: [*a, y]") == "{a=[x] b=[[x] y]}");
  CHECK(
      read("- &a {p: 1, q: 1}\n- &b {<<: *a, q: 2, r: 2}\n- {s: 3, <<: [*b, *a, {t: 4}], r: 3}") ==
      "[{p=1 q=1} {p=1 q=2 r=2} {s=3 p=1 q=2 t=4 r=3}]");
  CHECK(read("'<<': 1") == "{<<=1}");
  refused("a: &a [x]\nb: {<<: *a}", "k:1:8 '<<' takes a map", "[*name, more]");
  refused("<<: {a: 1}\n<<: {b: 1}", "k:2:1 the key '<<' is given twice", "[*a, *b]");
  refused("a: &a [*a]", "k:1:8 this alias is inside", "move");
  refused("a: &base 1\nb: *bsae", "k:2:4 no anchor '&bsae'", "did you mean 'base'?");
}

TEST_CASE("a duplicate key shows both places") {
  CHECK(Parsed("a: 1\nb: 2\n'a': 3\n").diagnostics.render(false) ==
        R"(k:3:1: error: the key 'a' is given twice
  'a': 3
  ^
k:1:1: note: the first is here
  a: 1
  ^
hint: join the two, or remove or rename one
)");
}

TEST_CASE("one run reports several errors, each once") {
  CHECK(Parsed("a: &a {x: 1, x: 2}\nb: *a\nc: !d\n[e]: 1\n").diagnostics.all().size() == 3);
}

TEST_CASE("text that yaml-cpp would drop is an error") {
  refused("a: \"x\nb: 1\n", "k:1:4 this quote is not closed", "closing \"");
  refused("a: 'ok'\nb: ['it''s]\nc: 1", "k:2:5 this quote is not closed", "closing '");
  refused("a: \"x\nb: \"y\"\n", "k:1:4 this quote is not closed", "closing \"");
  refused("a: 1\n---\nb: 2\n", "k:2:1 a second document", "'imports'");
  refused("{a: 1}\nb: 2\n", "k:2:1 this comes after the end", "top-level keys");
  refused("  a: 1\nb: 2\n", "k:2:1 this comes after the end", "top-level keys");
  refused(",", "k:1:1 this comma is in no list", "remove it");
  for (const char* text : {"", "# nothing\n", "---\n"}) {
    refused(text, "k:1:1 the file is empty", "kgen init");
  }
}

TEST_CASE("tabs as indentation are named") {
  refused("a:\n\tb: 1\n", "k:2:1 this line is indented with a tab", "spaces");
  refused("a:\n\t- b\n", "k:2:1 this line is indented with a tab", "spaces");
  refused("a:\n  b: 1\n\tc: 2\n", "k:3:1 this line is indented with a tab", "spaces");
  refused("a:\n  b: 1\n  \tc: 2\n", "k:3:3 this line is indented with a tab", "spaces");
  refused("a:\n  - b\n   \t- c\n", "k:3:4 this line is indented with a tab", "spaces");
  CHECK(read("a:\tb\n\t\nc: |\n  \td\n") == "{a=b c='\td\n'}");
}

TEST_CASE("patterns and placeholders that are YAML's own syntax get their fix") {
  refused("a: [!gfx90a, b]", "k:1:5 YAML reads '!gfx90a' as a tag", "skip_archs");
  refused("a: !gfx90a:xnack+\n", "k:1:4 YAML reads '!gfx90a:xnack+' as a tag", "skip_archs");
  refused("a: [!gfx9*]", "k:1:5 YAML reads '!gfx9*' as a tag", "skip_archs");
  refused("a: !!set {b}", "k:1:4 YAML reads '!!set' as a tag", "remove it");
  refused("a: [*.hip]", "k:1:5 YAML reads '*.hip' as an alias", "quote it: '*.hip'");
  refused("a:\n  - **/*.hip", "k:2:5 YAML reads '**/*.hip' as an alias", "'**/*.hip'");
  refused("a: {b: *}", "k:1:8 YAML reads '*' as an alias", "quote it: '*'");
  refused("a: [gfx90?]", "k:1:10 '?' cannot stand", "quote it: 'gfx90?'");
  refused("a: {b: gfx9?0}", "k:1:12 '?' cannot stand", "quote it: 'gfx9?0'");
  refused("a: [x/${arch}.bc]", "k:1:7 '${arch}' is not a variable", "write $(arch)");
  refused("a: {b: ${arch}}", "k:1:8 '${arch}' is not a variable", "write $(arch)");
  refused("a: [x_{arch}]", "k:1:7 '{arch}' is not a variable", "write $(arch)");
  refused("a: {arch}/x", "k:1:4 '{arch}' is not a variable", "write $(arch)");
  refused("a: {{arch}}", "k:1:5 '{arch}' is not a variable", "write $(arch)");
  refused("a: @arch@", "k:1:4 '@arch@' is not a variable", "write $(arch)");
  refused("a: [@flags.rsp]", "k:1:5 unquoted text cannot start with '@'", "'@flags.rsp'");
}

TEST_CASE("slips of structure are explained") {
  refused("[a, b]: 1", "k:1:1 a key must be text, not a list", "one entry for each");
  refused("a: 1\n: 2", "k:2:1 a key is missing", "key: value");
  refused("a: [b, c\nd: 1\ne: 2\n", "k:1:4 this '[' is not closed", "closing ']'");
  refused("a: {b: c", "k:1:4 this '{' is not closed", "closing '}'");
  refused("a: [k[12].hip]", "k:1:6 expected ',' or ']'", "quote");
  refused("a: [b]]", "k:1:7 this bracket closes nothing", "remove it");
  refused("a: 1\n  b: 2\n", "k:2:4 a key cannot end here", "line the key up");
  refused("a: - b", "k:1:4 a list item cannot start here", "line of its own");
  refused("a:\n    b: 1\n  c: 2\n", "k:3:3 this belongs to no key", "line it up");
}

TEST_CASE("nesting is limited, also through aliases") {
  const auto nested = [](size_t depth) { return repeated("[", depth) + repeated("]", depth); };
  CHECK(read(nested(limits::nesting)) == nested(limits::nesting));
  refused(nested(limits::nesting + 1), "k:1:65 lists and maps nest more than 64", "flatten");
  refused("- &a " + nested(limits::nesting - 1) + "\n- [*a]", "k:2:4 lists and maps nest", "64");
}

TEST_CASE("aliases cannot expand without bound") {
  const auto bomb = [](const std::string& seed, int levels) {
    std::string text = "- &a0 " + seed + "\n";
    for (int level = 1; level <= levels; ++level) {
      text += fmt::format("- &a{} [{}]\n", level, repeated(fmt::format("*a{},", level - 1), 9));
    }
    return text;
  };
  refused(bomb("x", 30), "k:8:16 with its aliases expanded", "'defaults'");
  refused(bomb(repeated("x", 10'000), 4), "k:5:", "64 MiB");
}

TEST_CASE("the parser's lookahead is limited, but comments are free") {
  const std::string filler = repeated("x", limits::lookahead_bytes + 10'000);
  refused("a: [[" + filler, "k:1:", "more than 512 KiB");
  CHECK(read("# " + filler + "\na: 1") == "{a=1}");
}

TEST_CASE("only a regular file within the size limit is read") {
  const test::Folder folder;
  folder.write("small", "a: 1\r\n");
  folder.write("large", std::string(limits::file_bytes + 1, '#'));
  CHECK(read_source_file(folder.path("small"), "k").text == "a: 1\n");
  CHECK_THROWS_WITH_AS(read_source_file(folder.path("large"), "k"),
                       "'k' is larger than the limit of 8 MiB", Failure);
  CHECK_THROWS_WITH_AS(read_source_file(folder.path(), "k"), "cannot read 'k': it is a folder",
                       Failure);
  CHECK_THROWS_AS(read_source_file("/dev/zero", "k"), Failure);
  CHECK_THROWS_AS(read_source_file(folder.path("none"), "k"), Failure);
}

}  // namespace kgen
