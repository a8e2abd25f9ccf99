#include "generator/yaml/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "generator/yaml/limits.h"
#include "generator/yaml/utf8.h"

namespace kgen {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view green = "1;32";

std::string paint(std::string_view text, std::string_view style, bool colour) {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

// Text that is safe to send to a terminal, and the columns that it takes there.
struct Shown {
  std::string text;
  size_t width = 0;
};

size_t width_of(std::string_view bytes, char32_t code) {
  const bool combining = (code >= 0x300 && code < 0x370) || (code >= 0x200b && code < 0x2010) ||
                         (code >= 0xfe00 && code < 0xfe10) || code == 0xfeff;
  if (combining) return 0;
  // fmt pads by columns, so a wide character gets no padding.
  return code >= 0x80 && fmt::formatted_size("{:2}", bytes) == bytes.size() ? 2 : 1;
}

Shown show(std::string_view text) {
  constexpr size_t tab_width = 4;
  Shown shown;
  while (!text.empty()) {
    const Character character = first_character(text);
    const std::string_view bytes = text.substr(0, character.size);
    text.remove_prefix(character.size);
    if (!character.valid || character.is_control()) {
      shown.text += "\uFFFD";
      ++shown.width;
    } else if (character.code == '\t') {
      shown.text.append(tab_width, ' ');
      shown.width += tab_width;
    } else {
      shown.text += bytes;
      shown.width += width_of(bytes, character.code);
    }
  }
  return shown;
}

// The line, cut around the place when it is long, and a caret under the place.
std::string excerpt(Location where, bool colour) {
  constexpr size_t longest = 120;
  const std::string_view line = where.line();
  const size_t caret = std::min<size_t>(where.offset - where.line_start(), line.size());
  size_t first = 0;
  size_t end = line.size();
  if (line.size() > longest) {
    first = std::min(caret - std::min(caret, longest / 2), line.size() - longest);
    end = first + longest;
    while (first < caret && continues_character(line[first])) ++first;
    while (end > caret && end < line.size() && continues_character(line[end])) --end;
  }
  const std::string_view cut = first > 0 ? "..." : "";
  const size_t column = cut.size() + show(line.substr(first, caret - first)).width;
  return fmt::format("  {}{}{}\n  {}{}\n", cut, show(line.substr(first, end - first)).text,
                     end < line.size() ? "..." : "", std::string(column, ' '),
                     paint("^", green, colour));
}

std::string render_one(Severity severity, Location where, std::string_view message, bool colour) {
  constexpr std::array<std::string_view, 3> labels{"note:", "warning:", "error:"};
  constexpr std::array<std::string_view, 3> styles{"1;36", "1;35", "1;31"};
  const auto level = static_cast<size_t>(severity);
  const bool placed = where.file != nullptr;
  return fmt::format("{} {} {}\n{}",
                     paint(placed ? show(where.text()).text + ":" : "kgen:", bold, colour),
                     paint(labels[level], styles[level], colour), show(message).text,
                     placed ? excerpt(where, colour) : "");
}

}  // namespace

void Diagnostics::add(Diagnostic diagnostic) {
  const Location where = diagnostic.where;
  const bool is_error = diagnostic.severity == Severity::error;
  if (is_error) ++faults_;
  if (seen_.emplace(where.file, where.offset, diagnostic.message).second) {
    diagnostics_.push_back(std::move(diagnostic));
    if (is_error) ++errors_;
  }
  if (is_error && (errors_ >= limits::errors || faults_ >= limits::faults)) throw Reported();
}

void Diagnostics::error(Location where, std::string message, std::string hint) {
  add({.where = where, .message = std::move(message), .hint = std::move(hint)});
}

void Diagnostics::fatal(Location where, std::string message, std::string hint) {
  error(where, std::move(message), std::move(hint));
  throw Reported();
}

void Diagnostics::stop_on_errors() const {
  if (has_errors()) throw Reported();
}

std::string Diagnostics::render(bool colour) const {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics_) {
    text += render_one(diagnostic.severity, diagnostic.where, diagnostic.message, colour);
    if (diagnostic.related.file != nullptr) {
      text += render_one(Severity::note, diagnostic.related, diagnostic.related_message, colour);
    }
    if (!diagnostic.hint.empty()) {
      text += fmt::format("{} {}\n", paint("hint:", green, colour), show(diagnostic.hint).text);
    }
  }
  if (errors_ >= limits::errors) {
    text += render_one(Severity::note, {}, fmt::format("stopped after {} errors", limits::errors),
                       colour);
  }
  return text;
}

}  // namespace kgen
