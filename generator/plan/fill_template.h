// Fills a template as CMake's configure_file does with @ONLY, but takes no unknown name.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kgen {

using TemplateValues = std::map<std::string, std::string>;

// Throws a Failure that names `file` and the line.
std::string fill_template(std::string_view text, const std::string& file,
                          const TemplateValues& values);

}  // namespace kgen
