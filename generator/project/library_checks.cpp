#include "generator/project/library_checks.h"

#include <fmt/format.h>

#include <cctype>

#include "rules/base/paths.h"

namespace kgen {
namespace {

void check_run_path(const Value& folder, Diagnostics& diagnostics) {
  const std::string& text = folder.text;
  if (contains(text, ":")) {
    diagnostics.error(folder.where, "the loader would split this folder at its colon",
                      "write one folder an item");
  } else if (!text.empty() && !text.starts_with('/') && !is_inside(text, "$ORIGIN") &&
             !is_inside(text, "${ORIGIN}")) {
    diagnostics.error(
        folder.where,
        fmt::format("the loader would seek '{}' from wherever the program is started", text),
        "start it with $ORIGIN, the folder of the installed file, or write an absolute path");
  }
}

void check_version(const Value& version, Diagnostics& diagnostics) {
  const auto fits = [](char letter) {
    return is_word_letter(letter) || letter == '.' || letter == '-' || letter == '+';
  };
  if (std::isdigit(static_cast<unsigned char>(version.text.at(0))) != 0 &&
      std::ranges::all_of(version.text, fits)) {
    return;
  }
  diagnostics.error(version.where,
                    fmt::format("'{}' cannot be '{}'", version.key->name, version.text),
                    "write numbers with dots between them, such as 1.2.0");
}

void check_unlinked_device_code(const Values& settings, Diagnostics& diagnostics) {
  if (!settings.is_on("rdc")) {
    diagnostics.error(settings.find("device_link")->where,
                      "without 'rdc', each source's device code is linked by itself",
                      "add 'rdc: true', or remove this key");
  }
  for (const Value& value : settings.items) {
    const bool is_own = (value.place & (places::target | places::source)) != 0;
    const bool is_for_link = value.key == "limits" || value.key == "device_link_flags" ||
                             (value.key == "pipeline" && value.text != "direct");
    if (!is_own || !is_for_link) continue;
    diagnostics.error(value.where,
                      fmt::format("'{}' has no effect under 'device_link: false'", value.key->name),
                      "move it to the target that links the device code");
  }
}

}  // namespace

void check_library_keys(const Target& target, const Content& content, Diagnostics& diagnostics) {
  const Values& settings = *content.settings;
  if (!is_among(target.kind, kinds::host)) return;
  for (const Value& value : settings.items) {
    if (value.key == "rpath") check_run_path(value, diagnostics);
    if (value.key == "version" || value.key == "soversion") check_version(value, diagnostics);
  }
  const bool has_choice = is_among(target.kind, Key("device_link")->kinds);
  if (has_choice && !settings.is_on("device_link", true))
    check_unlinked_device_code(settings, diagnostics);
}

}  // namespace kgen
