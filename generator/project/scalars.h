// Brings single values, as people type them, to one spelling.
#pragma once

#include <optional>
#include <string_view>

#include "generator/project/values.h"
#include "generator/yaml/diagnostics.h"

namespace kgen {

// `true`, `yes`, `on`, `1` and their opposites, in any letter case.
std::optional<bool> parse_boolean(std::string_view text);

// "did you mean ...?", or else the whole list after `lead`.
std::string choice_hint(std::string_view word, const Strings& choices, std::string_view lead);

// Returns false after reporting a value that its key cannot take.
bool normalise(Value& value, Diagnostics& diagnostics);

}  // namespace kgen
