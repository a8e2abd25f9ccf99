#include "generator/exec/failure_text.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "rules/base/paths.h"

namespace kgen {
namespace {

// Holds a folder for the last run of Ninja that failed, with a file for each error printed.
constexpr StatePath printed_errors{".kgen/errors/"};

std::string with_sources_named(const StepRun& step, std::string text) {
  Strings sources;
  for (size_t index = 0; index < step.tool_inputs.size(); ++index) {
    const std::string& input = step.inputs.at(index);
    const std::string source = Record::load(step.layout, input).value_or(Record()).source;
    if (source.empty()) continue;
    append_new(sources, source);
    if (input.starts_with(step.layout.in_state(state::folder)))
      text = replace_all(text, step.tool_inputs[index], source);
  }
  constexpr size_t most_named = 4;
  if (sources.empty() || sources.size() > most_named) return text;
  return replace_all(text, step.temporary() + ".lto.o", join(sources, " or "));
}

// Differs between any two runs of Ninja. "" when neither the parent nor its parent is Ninja.
std::string ninja_run() {
  std::string process = std::to_string(getppid());
  for (int level = 0; level < 2; ++level) {
    // As proc(5) has it: the ID, the name in brackets, then the fields from the third on.
    const std::string status = try_read_file("/proc/" + process + "/stat").value_or("");
    const size_t name_end = status.rfind(')');
    if (name_end == std::string::npos) break;
    const Strings fields = split(status.substr(name_end + 1), " ");
    constexpr size_t parent = 1;
    constexpr size_t start_time = 19;
    if (fields.size() <= start_time) break;
    if (contains(status.substr(0, name_end), "ninja")) return process + "-" + fields[start_time];
    process = fields[parent];
  }
  return {};
}

// Each pass ends with a line that names its architecture.
Hash identity_of(const std::string& messages) {
  Strings lines = split(messages, "\n");
  std::erase_if(lines, [](const std::string& line) {
    return contains(line, " generated when compiling for ");
  });
  return hash_of(lines);
}

// Returns false when another step has claimed them.
bool claim(const Layout& layout, const std::string& messages) {
  const std::string run = ninja_run();
  if (run.empty()) return true;
  const std::string folder = layout.in_state(printed_errors);
  std::error_code ignored;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (entry.name != run) std::filesystem::remove_all(folder + entry.name, ignored);
  }
  std::filesystem::create_directories(folder + run, ignored);
  const std::string path = join_path(folder + run, to_hex(identity_of(messages)));
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  return file || errno != EEXIST;
}

}  // namespace

std::string failure_text(const StepRun& step, const std::string& messages) {
  std::string text = with_sources_named(step, messages);
  const bool is_pass = !step.context.arch.empty() || step.context.is_host_pass;
  if (!is_pass || text.empty() || claim(step.layout, text)) return text;
  return fmt::format("kgen: the same errors for {}; another step prints them\n",
                     step.context.is_host_pass ? "the host" : step.context.arch);
}

}  // namespace kgen
