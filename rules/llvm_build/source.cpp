// Finds the back ends, projects, runtimes and tools of an llvm-project folder.
#include "rules/llvm_build/source.h"

#include <algorithm>
#include <vector>

#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

struct Call {
  std::string command;
  // Never empty.
  Strings arguments;
};

// Enough of CMake's syntax for calls whose arguments are plain names, or lists of them.
std::vector<Call> read_calls(const std::string& folder, Strings& watched) {
  const std::string path = join_path(folder, "CMakeLists.txt");
  const auto text = try_read_file(path);
  if (!text) return {};
  watched.push_back(path);

  std::string code;
  for (const std::string& line : split(*text, "\r\n")) code += line.substr(0, line.find('#')) + ' ';
  std::vector<Call> calls;
  for (const std::string& call : split(code, ")")) {
    const size_t open = call.find('(');
    if (open == std::string::npos) continue;
    Strings arguments = split(call.substr(open + 1), " \t;\"");
    if (arguments.empty()) continue;
    calls.push_back({std::string(trim(call.substr(0, open))), std::move(arguments)});
  }
  return calls;
}

// Every plain name that `set` gives to a variable whose name matches `pattern`.
Strings values_of(const std::vector<Call>& calls, const std::string& pattern) {
  Strings values;
  for (const auto& [command, arguments] : calls) {
    if (command != "set" || !matches_pattern(pattern, arguments[0])) continue;
    values.insert(values.end(), arguments.begin() + 1, arguments.end());
  }
  std::erase_if(values, [](const std::string& value) { return contains(value, "$"); });
  return values;
}

void read_tools(const std::string& project, const std::vector<Call>& calls, LlvmSource& source) {
  for (const auto& [command, arguments] : calls) {
    const std::string& name = arguments[0];
    if (contains(name, "$")) continue;
    if (matches_pattern("add_*_tool", command) || command == "add_llvm_utility") {
      source.tools[name] = {project, name};
      // clang and lld install their other names along with themselves.
      for (const std::string& link : values_of(calls, "*LINKS_TO_CREATE")) {
        source.tools[link] = {project, name};
      }
    } else if (command == "add_llvm_tool_symlink" && name.starts_with("llvm-")) {
      // Links without the prefix stand in for binutils, and exist only on request.
      source.tools[name] = {project, name};
    }
  }
}

// A tool is declared in a subfolder of `folder`, or in that one's own `tool` folder.
void find_tools(const std::string& project, const std::string& folder, LlvmSource& source) {
  if (!is_folder(folder)) return;
  source.watched.push_back(folder);
  for (const FolderEntry& entry : list_folder(folder)) {
    if (!entry.is_folder) continue;
    const std::string path = join_path(folder, entry.name);
    read_tools(project, read_calls(path, source.watched), source);
    read_tools(project, read_calls(join_path(path, "tool"), source.watched), source);
  }
}

std::string folder_in_build(const std::string& project, const std::vector<Call>& llvm_tools) {
  if (project == "clang-tools-extra") return "tools/clang/tools/extra";
  const bool among_tools = std::ranges::any_of(llvm_tools, [&](const Call& call) {
    return call.command == "add_llvm_external_project" && call.arguments[0] == project;
  });
  return (among_tools ? "tools/" : "projects/") + project;
}

}  // namespace

bool is_cmake_project(const std::string& folder) {
  return is_file(join_path(folder, "CMakeLists.txt"));
}

LlvmSource read_llvm_source(const std::string& folder) {
  LlvmSource source;
  const auto path = [&](const std::string& name) { return join_path(folder, name); };
  const std::vector<Call> top = read_calls(path("llvm"), source.watched);
  if (source.watched.empty()) return source;

  const Strings stable = values_of(top, "LLVM_ALL_TARGETS");
  for (const FolderEntry& entry : list_folder(path("llvm/lib/Target"))) {
    if (!is_cmake_project(path("llvm/lib/Target/" + entry.name))) continue;
    source.backends.push_back(entry.name);
    if (!has(stable, entry.name)) source.experimental_backends.push_back(entry.name);
  }
  if (!source.backends.empty()) source.watched.push_back(path("llvm/lib/Target"));

  for (const std::string& runtime : values_of(top, "LLVM_SUPPORTED_RUNTIMES")) {
    if (is_cmake_project(path(runtime))) append_new(source.runtimes, runtime);
  }

  find_tools("llvm", path("llvm/tools"), source);
  find_tools("llvm", path("llvm/utils"), source);
  const std::vector<Call> llvm_tools = read_calls(path("llvm/tools"), source.watched);
  Strings projects = values_of(top, "LLVM_ALL_PROJECTS");
  append(projects, values_of(top, "LLVM_EXTRA_PROJECTS"));
  for (const std::string& project : projects) {
    if (!is_cmake_project(path(project))) continue;
    source.projects[project] = folder_in_build(project, llvm_tools);
    find_tools(project, path(project == "clang-tools-extra" ? project : project + "/tools"),
               source);
  }
  return source;
}

}  // namespace kgen
