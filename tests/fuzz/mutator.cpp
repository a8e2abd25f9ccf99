// Edits that keep a file valid YAML, so that most inputs reach the layers behind the parser.
#include <fmt/format.h>

#include <random>

#include "generator/project/keys.h"
#include "rules/base/text.h"

extern "C" size_t LLVMFuzzerMutate(char* data, size_t size, size_t most);

namespace kgen::test {
namespace {

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  size_t below(size_t count) { return random_() % count; }

  // Adds a key or a target, or removes a line.
  void edit(std::string& text) {
    const size_t at = below(text.size());
    const size_t start = text.rfind('\n', at) + 1;
    const size_t brace = text.find("{kind", start);
    const size_t indent = std::min(text.find_first_not_of(' ', start), text.size()) - start;
    if (below(5) == 0) {
      text.erase(start, text.find('\n', start) - start);
    } else if (below(4) == 0) {
      text +=
          fmt::format("\n  {}: {{kind: {}, {}, {}}}\n", pick(names), pick(kind_choices),
                      entry(below(2) == 0 ? Key("sources") : Key("deps")), entry(places::target));
    } else if (brace < text.find('\n', start)) {
      text.insert(brace + 1, entry(places::target) + ", ");
    } else {
      text.insert(start, std::string(indent, ' ') +
                             entry(indent == 0 ? places::root : places::target) + "\n");
    }
  }

 private:
  static constexpr std::string_view names = "a b c k gen more saxpy probe mailbox a_$(T)";
  static constexpr std::string_view archs =
      "gfx90a gfx90a:xnack+ gfx900 gfx1030 gfx942 gfx9* gfx9-generic";
  static constexpr std::string_view paths =
      "fill.c saxpy.hip box_blur.cl skip_trap.s '*.c' '**/*.hip' include $(build_dir)/a.o "
      "$(build_dir)/a.hipfb $(build_dir)/$(arch)/a.hsaco $(build_dir)/g.c $(build_dir)/g.h";
  static constexpr std::string_view texts =
      "a g.c g.h a.o x/y x_$(arch) x_$(stem) x_$(name) x_$(T) c++20 c23 .text console '' 'a|b'";
  static constexpr std::string_view flags = "-g -O1 -mllvm -DA=$(chip) -I -Wl,-z -save-temps";

  std::string pick(std::string_view words) {
    const Strings all = split(words, " ");
    return all[below(all.size())];
  }

  std::string some(std::string_view words) {
    return below(2) == 0 ? pick(words) : fmt::format("[{}, {}]", pick(words), pick(words));
  }

  std::string entry(Places place) {
    for (;;) {
      const KeyInfo& key = key_table.at(below(key_table.size()));
      if ((key.places & place) != 0) return entry(Key(key));
    }
  }

  std::string entry(Key key) { return fmt::format("{}: {}", key->name, value(key)); }

  std::string value(Key key) {
    if (key == "deps") return some(names);
    if (key == "run") return some("$(build_dir)/bin/a $(build_dir)/bin/tool $(chip) x");
    if (key == "when") {
      return fmt::format("{{{}: {{arch: {}}}, {}}}", pick("if unless"), some(archs),
                         entry(places::when));
    }
    if (key == "sources") {
      return below(3) != 0 ? some(paths)
                           : fmt::format("{{path: {}, {}}}", pick(paths), entry(places::source));
    }
    switch (key->shape) {
      case Shape::boolean:
        return pick("true true false");
      case Shape::choice:
        return pick(key->choices);
      case Shape::paths:
        return some(paths);
      case Shape::archs:
        return some(archs);
      case Shape::arguments:
        return some(flags);
      case Shape::defines:
        return some("A B=$(arch) C=$(stem)");
      case Shape::number_map:
        return fmt::format("{{{}: 2}}", pick("vgprs lds a"));
      case Shape::text_map:
      case Shape::list_map:
        return fmt::format("{{{}: {}}}", pick(archs), pick(archs));
      case Shape::matrix:
        return fmt::format("{{T: {}}}", some(texts));
      case Shape::block:
        return fmt::format("{{{}}}", entry(key->inner));
      case Shape::named_blocks:
        return fmt::format("{{{}: {{{}}}}}", pick(names), entry(key->inner));
      default:
        return pick(texts);
    }
  }

  std::minstd_rand random_;
};

}  // namespace
}  // namespace kgen::test

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t most, unsigned seed) {
  kgen::test::Mutator mutator(seed);
  if (size == 0 || mutator.below(4) == 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(data, size);
  mutator.edit(text);
  return text.copy(data, most);
}
