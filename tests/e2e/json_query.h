// Looks into JSON with Debian's Python, a reader that shares nothing with kgen's writer.
#pragma once

#include "tests/support/workspace.h"

namespace kgen::test {

// What Python prints for `expression`, in which `j` is the parsed text.
inline std::string json_query(const std::string& json, const std::string& expression) {
  const Folder folder;
  folder.write("data.json", json);
  return std::string(trim(
      folder.must({"/usr/bin/python3", "-Sc",
                   "import json; j = json.load(open('data.json')); print(" + expression + ")"})));
}

}  // namespace kgen::test
