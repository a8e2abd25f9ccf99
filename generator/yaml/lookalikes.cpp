#include "generator/yaml/lookalikes.h"

#include <fmt/format.h>

#include <array>

#include "generator/yaml/utf8.h"

namespace kgen {
namespace {

struct Lookalike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view fix;
  // Inside a word it is ordinary punctuation.
  bool only_at_start = false;
};

constexpr std::string_view use_space = "type an ordinary space";
constexpr std::string_view delete_it = "delete it";

constexpr auto lookalikes = std::to_array<Lookalike>({
    {0xa0, 0xa0, "a no-break space", use_space},
    {0x2000, 0x200a, "a typographic space", use_space},
    {0x202f, 0x202f, "a no-break space", use_space},
    {0x3000, 0x3000, "a full-width space", use_space},
    {0xad, 0xad, "a soft hyphen", delete_it},
    {0x200b, 0x200b, "a zero-width space", delete_it},
    {0x200e, 0x200f, "a direction mark", delete_it},
    {0x2060, 0x2060, "a word joiner", delete_it},
    {0xfeff, 0xfeff, "a byte order mark", delete_it},
    {0x2010, 0x2015, "a typographic dash", "type '-'", true},
    {0x2212, 0x2212, "a minus sign", "type '-'"},
    {0x2018, 0x2019, "a curly quote", "type a straight quote", true},
    {0x201c, 0x201e, "a curly quote", "type a straight quote"},
    {0xff01, 0xff5e, "a full-width character", "type it in ASCII"},
});

}  // namespace

std::optional<Diagnostic> explain_lookalike(Location start, size_t size) {
  const std::string_view text = std::string_view(start.file->text).substr(start.offset, size);
  for (size_t at = 0; at < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) < 0xc0) continue;
    const std::uint32_t code = first_character(text.substr(at)).code;
    for (const Lookalike& lookalike : lookalikes) {
      if (code < lookalike.first || code > lookalike.last) continue;
      if (lookalike.only_at_start && at > 0) continue;
      return Diagnostic{
          .where = {start.file, start.offset + static_cast<std::uint32_t>(at)},
          .message = fmt::format("this is {}, U+{:04X}", lookalike.name, code),
          .hint = fmt::format("{}; if it is meant, put the value in quotes", lookalike.fix)};
    }
  }
  return std::nullopt;
}

}  // namespace kgen
