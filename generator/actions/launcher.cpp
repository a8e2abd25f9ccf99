#include "generator/actions/launcher.h"

#include <set>

#include "generator/actions/headers.h"
#include "generator/actions/sending.h"
#include "generator/actions/tools.h"
#include "rules/includes/leading_includes.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

// The same compile in words that the caches accept and can preprocess with.
Strings cacheable(const Strings& command, const std::string& source, const std::string& depfile) {
  Strings words = command;
  const auto stop = std::ranges::search(words, Strings{"-S", "-Xclang", "-emit-obj"});
  if (!stop.empty()) {
    words.insert(words.erase(stop.begin(), stop.end()), {"-c", "-fhip-emit-relocatable"});
  }
  // A cache keeps only the depfile that -MF names, and clang 22 writes only the other.
  // Where both name a target, ccache takes the first for a file.
  append(words, {"-MD", "-MF", depfile, "-MQ", source});
  append(words, header_list_flags(depfile));
  Strings joined;
  for (size_t index = 0; index < words.size(); ++index) {
    // sccache gives up on most of what follows a separate -Xclang.
    const bool takes_next = words[index] == "-Xclang" && index + 1 < words.size();
    joined.push_back(takes_next ? "-Xclang=" + words[++index] : words[index]);
  }
  return joined;
}

// A cache's direct mode checks the headers that it saw last time, and so misses a new one. This
// finds the files that a search might now prefer to one of those.
Strings rival_headers(const StepRun& step) {
  std::set<std::string> read;
  std::set<std::string, std::less<>> folders(step.record.include_dirs.begin(),
                                             step.record.include_dirs.end());
  for (const std::string& path : step.project_reads()) folders.emplace(parent_of("./" + path));
  std::erase_if(folders, [&](const std::string& folder) { return step.layout.is_system(folder); });

  // Any tail of a path may be what an #include wrote.
  std::set<std::string> tails;
  for (const Strings* paths : {&step.project_reads(), &step.system_reads()}) {
    for (const std::string& path : *paths) {
      read.insert(normal_path(path));
      if (path == step.inputs[0]) continue;
      for (size_t at = 0; at != std::string::npos; at = path.find('/', at + 1)) {
        tails.insert(path.substr(at + (path[at] == '/' ? 1 : 0)));
      }
    }
  }
  for (const std::string& path : step.project_reads()) {
    const std::string text = try_read_file(path).value_or("");
    for (size_t at = 0; (at = text.find("__has_", at)) != std::string::npos; ++at) {
      for (std::string& word : split(text.substr(at, text.find_first_of(")\n", at) - at), "<>\"")) {
        tails.insert(std::move(word));
      }
    }
  }

  Strings rivals;
  for (const std::string& folder : folders) {
    std::vector<FolderEntry> entries = list_folder(folder);
    entries.push_back({".."});
    for (const FolderEntry& entry : entries) {
      for (auto tail = tails.lower_bound(entry.name);
           tail != tails.end() && tail->starts_with(entry.name); ++tail) {
        const std::string path = normal_path(join_path(folder, *tail));
        if (!read.contains(path) && is_file(path)) append_new(rivals, path);
      }
    }
  }
  return rivals;
}

ProcessResult call(StepRun& step, const Strings& command, const Strings& unseen) {
  Strings words = step.options("through");
  append(words, command);
  // Clang ignores it and the caches hash it.
  words.push_back("-frandom-seed=" + to_hex(content_key(step, unseen)));
  ProcessResult result = join(words, " ").size() > longest_tool_command
                             ? run_here(step, command)
                             : run_process(words, {.environment = launcher_environment()});
  if (!result.ok()) pass_on(result);
  return result;
}

}  // namespace

void compile_through_launcher(StepRun& step, const Strings& command) {
  const std::string depfile = step.scratch(".d");
  const Strings words = cacheable(command, step.inputs.at(0), depfile);
  Strings unseen = named_files(step, step.command);
  append(unseen, step.also_reads());
  unseen.push_back(step.inputs.at(0));
  step.note_read(step.inputs[0]);
  // Only the list of headers tells what else the key must cover, so more calls may follow.
  while (true) {
    const ProcessResult result = call(step, words, unseen);
    note_headers(step, depfile);
    Strings overlooked = rival_headers(step);
    const auto known = std::ssize(step.project_reads());
    note_assembler_files(step);
    overlooked.insert(overlooked.end(), step.project_reads().begin() + known,
                      step.project_reads().end());
    std::erase_if(overlooked, [&](const std::string& path) { return has(unseen, path); });
    if (overlooked.empty()) return pass_on(result);
    append(unseen, overlooked);
  }
}

}  // namespace kgen
