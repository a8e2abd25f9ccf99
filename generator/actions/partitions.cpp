#include "generator/actions/partitions.h"

#include <fmt/format.h>

#include "generator/actions/back_end.h"
#include "generator/exec/tools.h"
#include "generator/partition/merged_object.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"

namespace kgen {
namespace {

// A CODEGEN step writes this in place of an object, to have the whole module generated at once.
constexpr std::string_view needs_whole_module = "whole\n";

bool is_empty(const std::string& path) { return read_start(path).empty(); }

// Returns whether the tool has succeeded without a word.
bool runs_silently(StepRun& step, const Strings& command) {
  const ProcessResult result = run_locally(step, command, {}, "");
  if (result.killed() && result.output.empty()) report_or_throw(step, result);
  return result.ok() && result.output.empty();
}

bool generate_from_link(StepRun& step, Strings assembler) {
  // The final link does better with a module that was not cut.
  if (read_start(step.inputs.at(0)).starts_with("BC\xC0\xDE")) return false;
  const std::string bitcode = step.scratch(".bc");
  append(assembler, {"-emit-llvm-bc", "-o", bitcode, step.inputs[0]});
  return runs_silently(step, assembler) &&
         runs_silently(step, tool_command(step, {.inputs = Strings{bitcode}}));
}

// Removes a file whose record is gone, so that its step runs again.
Record record_of(const StepRun& step, const std::string& path) {
  std::optional<Record> record = Record::load(step.layout, path);
  if (record) return *std::move(record);
  remove_file(path);
  throw Failure(fmt::format("the record of '{}' is gone", path), "run ninja again");
}

// MERGE has no such input, or every edit would rerun it.
std::string whole_module(const StepRun& step) {
  const std::string part = record_of(step, step.inputs.at(0)).made.at(0).path;
  return record_of(step, part).made.at(0).path;
}

// Returns whether it has written the temporary file.
bool merge(StepRun& step) {
  Strings objects = step.inputs;
  std::erase_if(objects, is_empty);
  const auto is_object = [](const std::string& path) { return ElfFile::is_elf(read_start(path)); };
  if (!std::ranges::all_of(objects, is_object)) return false;
  if (objects.size() == 1) {
    write_file(step.temporary(), read_file(objects[0]));
    return true;
  }
  if (!runs_silently(step, tool_command(step, {.inputs = objects}))) return false;
  write_file(step.temporary(), finish_merged_object(read_file(step.temporary())));
  return true;
}

}  // namespace

void run_partition(StepRun& step, const PartitionSpec& spec) {
  const std::string& module = step.inputs.at(0);
  std::string bitcode = read_file(module);
  Strings parts;
  if (bitcode.size() >= spec.least_bytes) {
    step.runner->run_tool(step);
    parts = cut_module(read_file(step.temporary()), spec.cut);
  }
  if (parts.empty()) {
    parts.resize(spec.cut.count);
    parts[0] = std::move(bitcode);
    step.record.assembler_files = record_of(step, module).assembler_files;
  }
  const Strings paths = later_parts(step.output, parts.size());
  for (size_t index = 1; index < parts.size(); ++index) {
    write_if_changed(paths[index - 1], parts[index]);
  }
  step.commit(parts[0], paths);
}

void run_part_codegen(StepRun& step, const PartCodegenSpec& spec) {
  if (is_empty(step.inputs.at(0))) return step.commit("");
  // A part can neither say where a warning or an error is nor heed a pragma.
  const bool is_generated = spec.assembler.empty() ? runs_silently(step, tool_command(step))
                                                   : generate_from_link(step, spec.assembler);
  is_generated ? step.commit() : step.commit(needs_whole_module);
}

void run_merge_parts(StepRun& step, const MergePartsSpec& spec) {
  if (merge(step)) return step.commit();
  const std::string module = whole_module(step);
  step.note_read(module);
  if (!spec.is_link) {
    compile_in_one_call(step, module);
    return step.commit();
  }
  step.record.assembler_files = record_of(step, module).assembler_files;
  step.commit(read_file(module));
}

}  // namespace kgen
