// Brings single values, as people type them, to one spelling.
#pragma once

#include <optional>
#include <string_view>

#include "generator/project/values.h"
#include "generator/yaml/node.h"

namespace kgen {

// `true`, `yes`, `on`, `1` and their opposites, in any letter case.
std::optional<bool> parse_boolean(std::string_view text);

// "did you mean ...?", or else the whole list after `lead`.
std::string choice_hint(std::string_view word, const Strings& choices, std::string_view lead);

// Returns false after reporting a key that cannot name a target, an option or the like.
bool check_name(const Entry& entry, Diagnostics& diagnostics);

// False for what is settled before variables are, or is itself a variable's value.
bool takes_variables(const Value& value);

// Whether it names a file or folder, from the file that holds it.
bool is_path(const Value& value);

// Returns false after reporting a value that its key cannot take.
bool normalise(Value& value, Diagnostics& diagnostics);

}  // namespace kgen
