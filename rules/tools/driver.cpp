#include "rules/tools/driver.h"

#include <iomanip>
#include <sstream>

#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/look_log.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/base/scratch_folder.h"
#include "rules/base/state_file.h"
#include "rules/toolchain/find.h"

namespace kgen {
namespace {

// Raise the number when the text of an answer changes.
constexpr std::string_view answer_mark = "kgen driver answer 2";

// Temporary names differ from run to run.
std::string with_gap(const std::string& word) {
  const size_t name = word.find(stem_of(question_source));
  if (name == std::string::npos) return word;
  const size_t start = word.starts_with('-') ? word.rfind('=', name) + 1 : 0;
  return word.substr(0, start).append(file_gap).append(extension_of(word.substr(name)));
}

DriverAnswer run_driver(const std::string& clang, const Strings& arguments, Driver::Way way) {
  const ScratchFolder folder;
  write_file(join_path(folder.path(), question_source),
             "__attribute__((device, used)) void f() {}\n");
  Strings command{clang, way == Driver::Way::print ? "-###" : "-v"};
  append(command, arguments);
  command.emplace_back("-fno-color-diagnostics");
  ProcessOptions options{.folder = folder.path(), .environment = toolchain_environment()};
  options.environment.push_back("TMPDIR=" + folder.path());
  return parse_driver_output(run_process(command, options).output);
}

void add_argument_files(const Strings& words, std::string_view folder, Strings& files) {
  for (size_t index = 0; index < words.size(); ++index) {
    std::string name;
    if (words[index].starts_with('@')) name = words[index].substr(1);
    if (words[index].starts_with("--config="))
      name = words[index].substr(words[index].find('=') + 1);
    if (index > 0 && words[index - 1] == "--config") name = words[index];
    const std::string path = normal_path(join_path(folder, name));
    if (name.empty() || !path.starts_with('/') || has(files, path)) continue;
    files.push_back(path);
    add_argument_files(split(try_read_file(path).value_or(""), " \t\r\n\"'"), parent_of(path),
                       files);
  }
}

}  // namespace

// The driver quotes at least the program. The wrapper's own lines quote only that.
DriverAnswer parse_driver_output(const std::string& output) {
  DriverAnswer answer;
  for (const std::string& line : split(output, "\n")) {
    if (trim(line).starts_with('"')) {
      std::istringstream stream(line);
      Strings& job = answer.jobs.emplace_back();
      for (std::string word; stream >> std::quoted(word);) job.push_back(with_gap(word));
    } else if (const size_t at = line.find("error: ");
               at != std::string::npos && answer.error.empty()) {
      answer.error = line.substr(line.find(' ', at) + 1);
    }
  }
  return answer;
}

DriverAnswer CachedDriver::answer(const Strings& arguments, Way way) {
  Hash key = toolchain_.program(Tool::clang).identity + toolchain_.device_libraries.identity;
  key = hash_of(arguments, hash_of(answer_mark, key + static_cast<Hash>(way)));
  for (const std::string& file : argument_files(arguments)) {
    key = hash_of(try_read_file(file).value_or(""), key);
  }
  // The key covers all that the answer depends on, whether or not a cache has it.
  const LookLog::Scope unlogged(nullptr);
  std::optional<DriverAnswer> answer;
  Strings lacking;
  for (const std::string& folder : cache_folders_) {
    const std::string path = join_path(folder, "driver-" + to_hex(key));
    answer = decode_state<DriverAnswer>(answer_mark, try_read_file(path).value_or(""));
    if (answer) break;
    lacking.push_back(path);
  }
  if (!answer) answer = run_driver(toolchain_.path(Tool::clang), arguments, way);
  // An error may be about a file that is yet to come.
  if (answer->error.empty()) {
    for (const std::string& path : lacking)
      unsaved_.emplace(path, encode_state(answer_mark, *answer));
  }
  return std::move(*answer);
}

void CachedDriver::remember() const {
  for (const auto& [path, text] : unsaved_) {
    try {
      write_file(path, text);
    } catch (const Failure&) {
      // A read-only home folder costs only time.
      continue;
    }
  }
}

Strings argument_files(const Strings& arguments) {
  Strings files;
  add_argument_files(arguments, "", files);
  return files;
}

}  // namespace kgen
