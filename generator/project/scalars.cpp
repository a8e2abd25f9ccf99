#include "generator/project/scalars.h"

#include <fmt/format.h>

#include "generator/project/bounds.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

std::string normal_choice(const Value& value) {
  std::string word = replace_all(lowercase(trim(value.text)), "-", "_");
  const auto drop = [&](std::string_view prefix) {
    if (word.starts_with(prefix)) word.erase(0, prefix.size());
  };
  if (value.key == "optimize") {
    drop("_");
    drop("o");
  }
  if (value.key == "code_object_version") drop("v");
  if (value.key == "language" && (word == "cpp" || word == "cxx")) word = "c++";

  const Strings choices = split(value.key->choices, " ");
  if (has(choices, word)) return word;
  if (value.key == "format") {
    throw Failure(fmt::format("this kgen reads format 1, not '{}'", value.text), "upgrade kgen");
  }
  throw Failure(fmt::format("'{}' cannot be '{}'", value.key->name, value.text),
                choice_hint(word, choices, "choose from"));
}

void check_define(const std::string& text) {
  if (text.starts_with("-D")) {
    throw Failure("a define takes no '-D'", fmt::format("write '{}'", text.substr(2)));
  }
  if (!is_identifier(std::string_view(text).substr(0, text.find_first_of("=(")))) {
    throw Failure(fmt::format("'{}' does not start with the name of a macro", text),
                  "write NAME or NAME=VALUE, one an item, and quote a value that holds a comma");
  }
}

void check_library(const std::string& text) {
  if (!text.starts_with('-')) return;
  throw Failure(fmt::format("'{}' is a flag, not a library", text),
                text.starts_with("-l")   ? fmt::format("write '{}'", text.substr(2))
                : text.starts_with("-L") ? "put the folder under 'lib_dirs'"
                                         : "move it to 'host_link_flags'");
}

void check_number(const Value& value) {
  const long long least = value.key == "pools" ? 1 : 0;
  const std::optional<long long> number = parse_integer(value.text);
  if (!number || *number < least || *number > 1'000'000'000) {
    throw Failure(fmt::format("'{}' cannot be '{}'", value.name, value.text),
                  fmt::format("write a whole number of {} or more", least));
  }
}

void check_partitions(const std::string& text) {
  const long long count = parse_integer(text).value_or(0);
  if (count >= 1 && count <= bounds::partitions) return;
  throw Failure(
      fmt::format("'partitions' cannot be '{}'", text),
      fmt::format("write a whole number from 1, which is off, to {}", bounds::partitions));
}

void normalise_or_throw(Value& value) {
  if (value.text.size() > bounds::value_bytes) {
    throw Failure(
        fmt::format("this value is longer than the limit of {} bytes", bounds::value_bytes),
        "move the text into a file");
  }
  // A template's values never reach Ninja.
  if (value.key != "values" &&
      value.text.find_first_of(std::string_view("\n\r\0", 3)) != std::string::npos) {
    throw Failure("this value holds a line break or a NUL, which Ninja cannot express",
                  "write it on one line, or move the text into a file");
  }
  if (!takes_variables(value) && contains(value.text, "$(")) {
    throw Failure(fmt::format("variables are not filled in under '{}'", value.key->name),
                  "write the value out, and use the variable in the setting that needs it");
  }
  if (value.key == "dir" && parse_boolean(value.text) && !parse_integer(value.text)) {
    throw Failure(fmt::format("this would install into a folder named '{}'", value.text),
                  "name a folder, such as 'lib'; to install nothing, remove the key");
  }
  const Shape shape = value.key->shape;
  if (shape == Shape::arguments && value.key != "run" &&
      (value.text == "-Wl" || value.text == "-Wp" || value.text == "-Wa")) {
    throw Failure(fmt::format("'{}' has lost its option", value.text),
                  "write no space after its comma, or quote the whole flag");
  }
  const bool may_be_empty = value.key == "run" || value.key == "default" || !value.name.empty();
  if (value.text.empty() && !may_be_empty) {
    throw Failure(fmt::format("'{}' has an empty value", value.key->name),
                  "fill it in or remove it");
  }
  if (shape == Shape::choice) value.text = normal_choice(value);
  if (shape == Shape::defines) check_define(value.text);
  if (value.key == "libs") check_library(value.text);
  if (shape == Shape::number_map) check_number(value);
  if (value.key == "partitions") check_partitions(value.text);
  if (shape == Shape::boolean) {
    const std::optional<bool> on = parse_boolean(value.text);
    if (!on) {
      throw Failure(fmt::format("'{}' cannot be '{}'", value.key->name, value.text),
                    "write true or false");
    }
    value.text = *on ? "true" : "false";
  }
}

}  // namespace

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lowercase(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

std::string choice_hint(std::string_view word, const Strings& choices, std::string_view lead) {
  constexpr size_t most = 60;
  if (choices.empty()) return "none is declared";
  std::string guess = word.size() > 2 ? did_you_mean(word, choices) : "";
  if (!guess.empty()) return guess;
  const Strings shown(choices.begin(),
                      choices.begin() + static_cast<long>(std::min(most, choices.size())));
  return fmt::format("{} {}{}", lead, join(shown, ", "), choices.size() > most ? ", ..." : "");
}

bool check_name(const Entry& entry, Diagnostics& diagnostics) {
  const auto is_control = [](unsigned char byte) { return byte < ' '; };
  if (!entry.key.empty() && entry.key.size() <= bounds::name_bytes &&
      std::ranges::none_of(entry.key, is_control)) {
    return true;
  }
  diagnostics.error(
      entry.where, "this cannot be a name",
      fmt::format("write 1 to {} bytes, without a tab or a line break", bounds::name_bytes));
  return false;
}

bool takes_variables(const Value& value) {
  const Key key = value.key;
  return (value.place & (places::file | places::option)) == 0 && key != "kind" && key != "matrix" &&
         key != "if" && key != "unless" && key != "features";
}

bool is_path(const Value& value) {
  const std::string& text = value.text;
  if (value.key == "pkg_config") return text.ends_with(".pc");
  if (value.key != "libs") return value.key->shape == Shape::paths;
  return !text.starts_with(':') && (contains(text, "/") || contains(text, ".so.") ||
                                    text.ends_with(".so") || text.ends_with(".a"));
}

bool normalise(Value& value, Diagnostics& diagnostics) {
  try {
    normalise_or_throw(value);
    return true;
  } catch (const Failure& failure) {
    diagnostics.error(value.where, failure.what(), failure.hint);
    return false;
  }
}

}  // namespace kgen
