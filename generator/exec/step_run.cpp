#include "generator/exec/step_run.h"

#include <fcntl.h>
#include <unistd.h>

#include <cctype>
#include <set>

#include "generator/build_dir/output_tree.h"
#include "generator/deps/race_check.h"
#include "generator/deps/stored_inputs.h"
#include "rules/base/compression.h"
#include "rules/base/paths.h"

namespace kgen {
namespace {

int open_lock_file(const std::string& build_dir) {
  return open((state::locks.in(build_dir)).c_str(), O_RDWR | O_CREAT, 0666);
}

// Opens again the gaps that Ninja has filled.
std::vector<Argument> recipe_of(const StepRun& step) {
  std::map<size_t, Slot> slots;
  for (const std::string& slot : split(step.context.slots, ",")) {
    slots[std::stoul(slot)] = static_cast<Slot>(slot_letters.find(slot.back()));
  }
  std::vector<Argument> recipe;
  for (size_t at = 0; at < step.command.size();) {
    const std::string& word = step.command[at];
    Argument& argument = recipe.emplace_back(Argument{word, slots[recipe.size()]});
    if (argument.slot == Slot::output) argument.text.resize(word.size() - step.output.size());
    if (argument.slot == Slot::inputs) {
      argument.text =
          step.context.input_flag + word.substr(0, word.size() - step.inputs.at(0).size());
    }
    at += argument.slot == Slot::inputs ? step.inputs.size() : 1;
  }
  return recipe;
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
  record.arguments = hash_of(arguments);
  const Hash id = hash_of(output);
  lock_too({output});
  started_ = present_time();

  make_folders(layout.in_state(state::temporaries));
  constexpr size_t longest_name = 100;
  std::string name = context.arch + "-" +
                     std::string(is_compressed(output) ? stem_of(output) : file_name_of(output));
  name.erase(0, name.size() - std::min(name.size(), longest_name));
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '_');
  temporary_ = layout.in_state(state::temporaries, to_hex(id) + "-" + name);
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
  Strings common;
  Strings* list = &common;
  for (size_t index = 2; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    Strings* next = argument == "--out"    ? &outputs
                    : argument == "--in"   ? &inputs
                    : argument == "--also" ? &also_
                    : argument == "--with" ? &spec
                    : argument == "--run"  ? &command
                                           : nullptr;
    if (next != nullptr && list != &command) {
      list = next;
    } else {
      list->push_back(argument);
    }
  }
  output = outputs.at(0);
  context = read_fields<StepContext>(common);
  recipe = recipe_of(*this);
}

std::string StepRun::scratch(std::string_view suffix) {
  const std::string& path = scratch_.emplace_back(temporary_ + std::string(suffix));
  remove_file(path);
  return path;
}

bool StepRun::is_compressed(const std::string& path) const {
  return path.ends_with(compressed_suffix) && path.starts_with(layout.in_state(state::objects));
}

void StepRun::expand_inputs() {
  tool_inputs = inputs;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const std::string& input = inputs[index];
    if (!is_compressed(input)) continue;
    tool_inputs[index] = scratch("." + std::to_string(index) + "-" + std::string(stem_of(input)));
    write_file(tool_inputs[index], expanded(read_file(input)));
  }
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
  const bool is_scratch = normal.starts_with(layout.in_state(state::temporaries)) ||
                          normal.starts_with(layout.in_state(state::precompiled));
  const bool climbs_out_of_link =
      contains(path, "/../") && layout.absolute(path) != layout.absolute(normal);
  if (climbs_out_of_link && !is_system_file(normal)) detours_.push_back(path);
  if (is_scratch || normal == output || !noted_.insert(normal).second) return {};
  (is_system_file(normal) ? system_reads_ : project_reads_).push_back(normal);
  return normal;
}

void StepRun::depend_on(const InputManifest& manifest) {
  if (!manifests_.try_emplace(manifest.digest(), manifest).second) return;
  for (const FileUse& file : manifest.reads) {
    if (!noted_.contains(file.path)) note_read(file.path);
  }
}

void StepRun::adopt(const InputManifest& manifest) {
  depend_on(manifest);
  for (const FileUse& file : manifest.reads) adopted_.insert(file.path);
}

std::vector<InputManifest> StepRun::own_inputs(InputChecker& checker) const {
  StepReads reads{.declared = inputs};
  append(reads.declared, also_);
  std::unordered_set<std::string_view> listed;
  const auto add = [&](const std::string& path, Strings& list) {
    if (!adopted_.contains(path) && listed.insert(path).second) list.push_back(path);
  };
  // A generated header takes part in the search like any other.
  const bool searches = !include_dirs.empty();
  for (const std::string& path : reads.declared) {
    if (!made_.contains(path)) add(path, reads.project);
  }
  for (const std::string& path : project_reads_) {
    const bool is_header = searches && !path.starts_with(layout.in_state(state::folder));
    if (is_header || !made_.contains(path)) add(path, reads.project);
  }
  for (const std::string& path : detours_) add(path, reads.project);
  for (const std::string& path : system_reads_) add(path, reads.toolchain);
  return gather_inputs(layout, command, reads, include_dirs, checker);
}

void StepRun::record_made(const std::string& path, bool is_input, DiskCache& disk) {
  const std::optional<Record> maker = Record::load(layout, path);
  if (!maker || !made_.insert(path).second || disk.at(path).status.is_folder) return;
  record.made.push_back(disk.use_of({path, maker->output.stamp, maker->output.content}));
  if (!is_input) return;
  if (inputs.size() == 1 && path == inputs[0] && record.source.empty())
    record.source = maker->source;
  for (const std::string& file : maker->assembler_files) {
    if (context.makes == FileType::bitcode) append_new(record.assembler_files, file);
    note_read(file);
  }
}

void StepRun::record_inputs(DepfileWriter& depfile, InputChecker& checker) {
  RaceCheck races(started_, checker);
  for (InputManifest& manifest : own_inputs(checker)) {
    if (races.disturb(manifest)) distrust();
    manifests_.try_emplace(manifest.digest(), std::move(manifest));
  }
  record.inputs.clear();
  for (const auto& [digest, manifest] : manifests_) {
    const std::string& name = record.inputs.emplace_back(store_inputs(layout, manifest));
    depfile.add(layout.in_state(state::inputs) + name);
  }
}

// Ninja does not know that a command rewrites the files in its folder, only the folder itself.
void StepRun::depend_on_folder_outputs(DepfileWriter& depfile, const Strings& own_outputs) const {
  std::set<std::string> folders;
  for (const auto& [digest, manifest] : manifests_) {
    if (manifest.is_toolchain) continue;
    folders.insert(manifest.search.folders.begin(), manifest.search.folders.end());
    for (const FileUse& file : manifest.reads) folders.emplace(parent_of(file.path));
  }
  for (const std::string& folder : folders) {
    for (std::string path = layout.absolute(folder);
         is_inside(path, layout.build_dir) && path != layout.build_dir; path = parent_of(path)) {
      const std::string spelled = layout.relative(path);
      if (spelled != output && !has(own_outputs, spelled) && Record::load(layout, spelled)) {
        depfile.add(spelled);
      }
    }
  }
}

void StepRun::vacate(const std::string& path) const {
  remove_output(path);
  Record{.output = {path, 0, Record::unfinished}}.save(layout);
}

void StepRun::replace_output(std::string_view content) {
  record.output.content = hash_of(content);
  const Descriptor old(open(output.c_str(), O_RDONLY | O_CLOEXEC));
  // Ninja has seen a restored file change, and so would take its mtime for this step's.
  if (!old || !old.holds(content) || Record::load(layout, output).value_or(Record()).is_restored) {
    if (!output.starts_with(layout.in_state(state::folder))) vacate(output);
    move_file(temporary_, output);
  }
}

void StepRun::commit() {
  if (is_compressed(output)) return commit(read_file(temporary_));
  replace_output(read_file(temporary_));
  finish();
}

void StepRun::commit(std::string_view content, const Strings& more_outputs) {
  std::string smaller;
  if (is_compressed(output)) content = smaller = compressed(content);
  write_file(temporary_, content);
  replace_output(content);
  finish(more_outputs);
}

// Ninja logs a step before its dependencies. Should it die between the two with the output
// unchanged, it would trust the last list; but that names a token which is then gone.
std::string StepRun::renew_list_token(const std::string& list) {
  record.list_token = std::string(state::lists.text) + to_hex(hash_of(list, hash_of(output)));
  const std::string last = Record::load(layout, output).value_or(Record()).list_token;
  if (!last.empty() && last != record.list_token) remove_file(layout.in_build(last));
  std::string path = layout.in_build(record.list_token);
  if (status_of(path).value_or(FileStatus()).modified != long_ago) write_file(path, "", long_ago);
  return path;
}

void StepRun::finish(const Strings& more_outputs) {
  InputChecker checker;
  std::unordered_set<std::string> declared;
  for (const Strings* list : {&inputs, &also_}) {
    for (const std::string& input : *list) {
      if (declared.insert(input).second) record_made(input, true, checker.disk);
    }
  }
  DepfileWriter depfile(layout, "output");
  for (const std::string& path : project_reads_) {
    if (!declared.contains(path)) record_made(path, false, checker.disk);
    if (!made_.contains(path) && !declared.contains(path)) {
      depfile.add_unaliased(path);
    } else if (made_.contains(path) || fits_depfile(path)) {
      depfile.add(path);
    }
  }
  // A manifest stands for the toolchain's headers, which would be most of Ninja's log.
  record_inputs(depfile, checker);
  depend_on_folder_outputs(depfile, more_outputs);
  if (saw_a_change_) depfile.keep_dirty();
  // A step without inputs needs it too, to run again once its record has gone with `.kgen`.
  if (!record.inputs.empty() || record.made.empty() || has_own_depfile) {
    depfile.add(renew_list_token(depfile.text()));
  }

  for (const std::string& path : more_outputs) {
    Record other{.output = {path, stamp_of(path), content_of_output(path).value_or(0)},
                 .made = record.made,
                 .inputs = record.inputs,
                 .is_settled = !saw_a_change_};
    other.save(layout);
  }
  record.output = {output, stamp_of(output), record.output.content};
  record.command = hash_of(command);
  record.is_settled = !saw_a_change_;
  // A step that had nothing to do keeps the time of its last work.
  if (record.milliseconds == 0) {
    record.milliseconds = 1 + static_cast<std::uint64_t>(
                                  std::max<FileTime>(present_time() - started_, 0) / 1'000'000);
  }
  record.save(layout);
  write_file(output + std::string(depfile_suffix), depfile.text() + "\n");
}

}  // namespace kgen
