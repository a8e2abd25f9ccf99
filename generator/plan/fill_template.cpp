#include "generator/plan/fill_template.h"

#include <fmt/format.h>

#include "rules/base/failure.h"
#include "rules/base/text.h"

namespace kgen {
namespace {

constexpr std::string_view blanks = " \t";

// As CMake reads a constant.
bool is_false(const std::string& value) {
  return has(Strings{"", "0", "false", "off", "no", "n", "ignore", "notfound"}, lowercase(value)) ||
         value.ends_with("-NOTFOUND");
}

std::string_view word_at(std::string_view text, size_t start) {
  const std::string_view rest = text.substr(std::min(start, text.size()));
  return {rest.begin(), std::ranges::find_if_not(rest, is_word_letter)};
}

struct LineFiller {
  const TemplateValues& values;
  const std::string& file;
  size_t number = 0;

  const std::string& value_of(std::string_view name) const {
    const auto found = values.find(std::string(name));
    if (found != values.end()) return found->second;
    Strings names;
    for (const auto& [known, value] : values) names.push_back(known);
    const std::string guess = did_you_mean(name, names);
    throw Failure(fmt::format("{}:{} asks for '{}', which has no value", file, number, name),
                  guess.empty() ? "add it under 'values', or declare an option" : guess);
  }

  std::string with_values(std::string_view line) const {
    std::string filled;
    for (size_t at = 0; (at = line.find('@')) != std::string_view::npos;) {
      const std::string_view name = word_at(line, at + 1);
      const bool is_name =
          is_identifier(name) && line.substr(at + 1 + name.size()).starts_with('@');
      filled.append(line.substr(0, at)).append(is_name ? value_of(name) : "@");
      line.remove_prefix(at + 1 + (is_name ? name.size() + 1 : 0));
    }
    return filled.append(line);
  }

  std::string fill(std::string_view line) const {
    const size_t hash = line.find_first_not_of(blanks);
    if (hash == std::string_view::npos || line[hash] != '#') return with_values(line);
    const size_t start = line.find_first_not_of(blanks, hash + 1);
    const std::string_view directive = word_at(line, start);
    if (directive != "cmakedefine" && directive != "cmakedefine01") return with_values(line);

    const std::string_view lead = line.substr(0, start);
    const std::string_view rest = line.substr(start + directive.size());
    const std::string_view name = word_at(rest, rest.find_first_not_of(blanks));
    const bool is_on = !is_false(value_of(name));
    if (directive == "cmakedefine01") return fmt::format("{}define {} {:d}", lead, name, is_on);
    if (!is_on) return fmt::format("/* #undef {} */", name);
    if (contains(rest, "${")) {
      throw Failure(fmt::format("{}:{} has a value in the form ${{NAME}}", file, number),
                    "write @NAME@, which CMake fills too");
    }
    return fmt::format("{}define{}", lead, with_values(rest));
  }
};

}  // namespace

std::string fill_template(std::string_view text, const std::string& file,
                          const TemplateValues& values) {
  LineFiller filler{values, file};
  std::string filled;
  while (!text.empty()) {
    const size_t next = std::min(text.find('\n'), text.size() - 1) + 1;
    const size_t end = text.substr(0, next).find_last_not_of("\r\n") + 1;
    ++filler.number;
    filled.append(filler.fill(text.substr(0, end))).append(text.substr(end, next - end));
    text.remove_prefix(next);
  }
  return filled;
}

}  // namespace kgen
