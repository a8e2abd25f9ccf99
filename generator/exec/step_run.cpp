#include "generator/exec/step_run.h"

#include <fcntl.h>
#include <unistd.h>

#include <cctype>
#include <set>

#include "generator/state/depfile.h"
#include "rules/system/paths.h"

namespace kgen {
namespace {

int open_lock_file(const std::string& build_dir) {
  return open((build_dir + "/.kgen/locks").c_str(), O_RDWR | O_CREAT, 0666);
}

// A length of 0 reaches the end.
void set_lock(const Descriptor& file, short type, off_t start, off_t length) {
  struct flock range{};
  range.l_type = type;
  range.l_start = start;
  range.l_len = length;
  // A file system without locks loses only this guard.
  TEMP_FAILURE_RETRY(fcntl(file.number(), F_OFD_SETLKW, &range));
}

}  // namespace

StepRun::StepRun(const Strings& arguments)
    : layout(Layout::load_for_step(arguments.at(1))), lock_(open_lock_file(arguments.at(1))) {
  parse(arguments);
  const Hash id = hash_of(output);
  lock_too({output});
  started_ = present_time();

  make_folders(layout.in_state("tmp"));
  constexpr size_t longest_name = 100;
  std::string name = option("arch") + "-" + std::string(file_name_of(output));
  name.erase(0, name.size() - std::min(name.size(), longest_name));
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '_');
  draft_ = layout.in_state("tmp/" + to_hex(id) + "-" + name);
  scratch("");
}

StepRun::~StepRun() {
  for (const std::string& path : scratch_) unlink(path.c_str());
  // A server that a launcher has started would hold it on.
  if (!may_leave_tools) set_lock(lock_, F_UNLCK, 0, 0);
}

void StepRun::lock_too(const Strings& outputs) {
  // In one order for all, so that no two wait for each other.
  std::set<off_t> places;
  for (const std::string& path : outputs) places.insert(static_cast<off_t>(hash_of(path) >> 34U));
  for (const off_t place : places) set_lock(lock_, F_WRLCK, place, 1);
}

void StepRun::parse(const Strings& arguments) {
  Strings outputs;
  Strings* list = &options_;
  for (size_t index = 2; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    Strings* next = argument == "--out"    ? &outputs
                    : argument == "--in"   ? &inputs
                    : argument == "--also" ? &also_
                    : argument == "--with" ? &options_
                    : argument == "--run"  ? &command
                                           : nullptr;
    if (next != nullptr && list != &command) {
      list = next;
    } else {
      list->push_back(argument);
    }
  }
  output = outputs.at(0);
}

Strings StepRun::options(std::string_view name) const {
  Strings values;
  for (const std::string& option : options_) {
    if (option.starts_with(name) && option[name.size()] == '=') {
      values.push_back(option.substr(name.size() + 1));
    }
  }
  return values;
}

std::string StepRun::option(std::string_view name) const {
  const Strings values = options(name);
  return values.empty() ? "" : values.back();
}

std::string StepRun::scratch(std::string_view suffix) {
  const std::string& path = scratch_.emplace_back(draft_ + std::string(suffix));
  remove_file(path);
  return path;
}

// Ninja knows a generated file by one spelling only, and folds `..` without looking at links.
std::string StepRun::normal_spelling(const std::string& path) {
  const std::string_view folder = parent_of(path);
  auto known = normal_folders_.find(folder);
  if (known == normal_folders_.end()) {
    const std::string absolute = absolute_path(join_path(layout.ninja_dir, folder));
    const bool stays_absolute = path.starts_with('/') && !is_inside(absolute, layout.build_dir) &&
                                !is_inside(absolute, layout.source_dir);
    known = normal_folders_.emplace(folder, stays_absolute ? absolute : layout.relative(absolute))
                .first;
  }
  return join_path(known->second, file_name_of(path));
}

bool StepRun::is_system_file(const std::string& path) {
  const std::string_view folder = parent_of(path);
  auto known = system_folders_.find(folder);
  if (known == system_folders_.end()) {
    const std::string real = real_path(join_path(".", folder.empty() ? "." : folder));
    known = system_folders_.emplace(folder, layout.is_system(real)).first;
  }
  return known->second;
}

std::string StepRun::note_read(const std::string& path) {
  std::string normal = normal_spelling(path);
  const bool is_scratch =
      normal.starts_with(layout.in_state("tmp/")) || normal.starts_with(layout.in_state("pch/"));
  if (is_scratch || normal == output || !noted_.insert(normal).second) return {};
  (is_system_file(normal) ? system_reads_ : project_reads_).push_back(normal);
  return normal;
}

FileUse StepRun::use_of(const std::string& path, bool with_content) {
  const FileStatus status = status_of(path).value_or(FileStatus());
  // Ninja would date the output after this edit. A date in the future would hide later ones.
  saw_a_change_ = saw_a_change_ || status.modified > started_;
  return {path, status.identity, with_content && status.is_regular ? hash_of(read_file(path)) : 0};
}

void StepRun::record_read(const std::string& path, bool is_input) {
  const std::optional<Record> maker = Record::load(layout, path);
  if (!maker) {
    // Libraries of the machine are too large to read on every link.
    return record.files.push_back(use_of(path, !path.starts_with('/') || is_input));
  }
  record.made.push_back({path, 0, maker->output.content});
  if (!is_input) return;
  for (const std::string& file : maker->assembler_files) {
    if (output.ends_with(".bc")) append_new(record.assembler_files, file);
    note_read(file);
  }
}

void StepRun::vacate(const std::string& path) const {
  remove_file(path);
  Record{.output = {path, 0, Record::unfinished}}.save(layout);
}

void StepRun::place_draft(std::string_view content) {
  record.output.content = hash_of(content);
  const Descriptor old(open(output.c_str(), O_RDONLY | O_CLOEXEC));
  // Ninja has seen a restored file change, and so would take its date for this step's.
  if (!old || !old.holds(content) || Record::load(layout, output).value_or(Record()).is_restored) {
    if (!output.starts_with(layout.in_state(""))) vacate(output);
    move_file(draft_, output);
  }
}

void StepRun::commit() {
  place_draft(read_file(draft_));
  finish();
}

void StepRun::commit(std::string_view content, const Strings& more_outputs) {
  write_file(draft_, content);
  place_draft(content);
  finish(more_outputs);
}

// Ninja logs a step before its dependencies. Should it die between the two with the output
// unchanged, it would trust the last list; but that names a token which is then gone.
std::string StepRun::renew_list_token(const std::string& list) {
  record.list_token = ".kgen/lists/" + to_hex(hash_of(list, hash_of(output)));
  const std::string last = Record::load(layout, output).value_or(Record()).list_token;
  if (!last.empty() && last != record.list_token) remove_file(layout.in_build(last));
  std::string path = layout.in_build(record.list_token);
  if (!is_file(path)) write_file(path, "");
  constexpr FileTime long_ago = 1'000'000'000;
  set_modified(path, long_ago);
  return path;
}

void StepRun::finish(const Strings& more_outputs) {
  std::unordered_set<std::string> declared;
  for (const Strings* list : {&inputs, &also_}) {
    for (const std::string& input : *list) {
      if (declared.insert(input).second) record_read(input, true);
    }
  }
  DepfileWriter depfile(layout, "output");
  for (const std::string& path : project_reads_) {
    if (!declared.contains(path)) record_read(path, false);
    const bool is_made = !record.made.empty() && record.made.back().path == path;
    if (!is_made && !declared.contains(path)) {
      depfile.add_unaliased(path);
    } else if (is_made || fits_depfile(path)) {
      depfile.add(path);
    }
  }
  std::vector<FileUse> headers;
  for (const std::string& path : system_reads_) {
    headers.push_back(use_of(path, false));
    depfile.add(path);
  }
  record.system_set = save_system_set(layout, headers);
  if (saw_a_change_) depfile.keep_dirty();
  if (!record.include_dirs.empty() || !option("depfile").empty()) {
    depfile.add(renew_list_token(depfile.text()));
  }

  for (const std::string& path : more_outputs) {
    Record other{
        .output = {path, 0, hash_of(read_file(path))}, .made = record.made, .files = record.files};
    other.save(layout);
  }
  record.output.path = output;
  record.command = hash_of(command);
  record.settled_at = saw_a_change_ ? 0 : started_;
  record.save(layout);
  write_file(output + ".kgen-deps", depfile.text() + "\n");
}

}  // namespace kgen
