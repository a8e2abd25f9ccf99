#include "tests/support/workspace.h"

#include <fmt/format.h>

#include <filesystem>

#include "generator/graph/outputs_json.h"
#include "rules/amdgpu/elf.h"
#include "rules/base/hash.h"

namespace kgen::test {
namespace {

Strings joined(Strings first, const Strings& second) {
  append(first, second);
  return first;
}

Strings sorted(Strings items) {
  std::ranges::sort(items);
  return items;
}

}  // namespace

void Workspace::copy_example(const std::string& name) const {
  std::filesystem::copy(source_dir() + "/projects/" + name, path(),
                        std::filesystem::copy_options::recursive);
}

ProcessResult Workspace::try_generate(const Strings& arguments) const {
  return run(joined(joined({kgen_program(), "-B", "out"}, toolchain.options), arguments));
}

std::string Workspace::generate(const Strings& arguments) const {
  const ProcessResult result = try_generate(arguments);
  REQUIRE_MESSAGE(result.ok(), result.output);
  return result.output;
}

std::string Workspace::refusal(std::string_view yaml, const Strings& arguments) const {
  write("kgen.yaml", yaml);
  const ProcessResult result = try_generate(arguments);
  CHECK_MESSAGE(result.status == 1, std::string(yaml), "\n", result.output);
  return result.output;
}

ProcessResult Workspace::try_build(const Strings& arguments) const {
  return run(
      joined(has(arguments, "-C") ? Strings{"ninja"} : Strings{"ninja", "-C", "out"}, arguments),
      {"NINJA_STATUS=[step] "});
}

Strings Workspace::build(const Strings& arguments) const {
  const ProcessResult result = try_build(arguments);
  REQUIRE_MESSAGE(result.ok(), result.output);
  Strings steps;
  for (const std::string& line : starting_with(split(result.output, "\n"), "[step] ")) {
    if (!contains(line, "KGEN")) steps.push_back(line.substr(line.find(' ') + 1));
  }
  return sorted(steps);
}

Strings Workspace::make(std::string_view yaml, const Strings& arguments) const {
  write("kgen.yaml", yaml);
  generate(arguments);
  Strings steps = build();
  CHECK(has_no_work());
  return steps;
}

bool Workspace::has_no_work(const std::string& folder) const {
  const std::string output = must({"ninja", "-C", folder, "-d", "explain"});
  const bool is_idle = contains(output, "no work to do");
  if (!is_idle) MESSAGE(output);
  return is_idle;
}

std::map<std::string, std::string> Workspace::output_hashes(const std::string& folder) const {
  std::map<std::string, std::string> hashes;
  for (const ListedOutput& output : read_outputs_json(path(folder)).outputs) {
    hashes[output.path] = to_hex(hash_of(read(folder + "/" + output.path)));
  }
  REQUIRE(!hashes.empty());
  return hashes;
}

std::string Workspace::tool(const std::string& name, const Strings& arguments) const {
  return must(joined({toolchain.tool(name)}, arguments));
}

Strings Workspace::kernels(const std::string& code_object) const {
  Strings names;
  for (const std::string& name :
       split(tool("llvm-nm", {"-D", "-j", "--defined-only", code_object}), "\n")) {
    if (name.ends_with(".kd")) names.push_back(name.substr(0, name.size() - 3));
  }
  return sorted(names);
}

std::string Workspace::target_id(const std::string& code_object) const {
  const std::string notes = tool("llvm-readelf", {"--notes", code_object});
  constexpr std::string_view triple = "amdgcn-amd-amdhsa--";
  const size_t start = notes.find(triple);
  REQUIRE_MESSAGE(start != std::string::npos, notes);
  return split(notes.substr(start + triple.size()), "'\n").at(0);
}

std::string Workspace::section(const std::string& file, const std::string& name) const {
  const std::string bytes = read(file);
  const std::optional<std::string_view> content = ElfFile(bytes).section(name);
  REQUIRE_MESSAGE(content.has_value(), file, " has no ", name);
  return std::string(*content);
}

std::string Workspace::bundle_in(const std::string& file) const {
  if (!ElfFile::is_elf(read(file))) return file;
  write(".scratch/bundle", section(file, ".hip_fatbin"));
  return ".scratch/bundle";
}

Strings Workspace::bundle_ids(const std::string& file) const {
  Strings ids;
  for (const std::string& line :
       split(tool("clang-offload-bundler", {"--type=o", "--list", "--input=" + bundle_in(file)}),
             "\n")) {
    if (contains(line, "--gfx")) ids.push_back(line.substr(line.find("--gfx") + 2));
  }
  return sorted(ids);
}

std::string Workspace::unbundle(const std::string& file, const std::string& id) const {
  std::string output = ".scratch/" + to_hex(hash_of(file + id));
  write(output, "");
  tool("clang-offload-bundler",
       {"--type=o", "--unbundle", "--targets=hipv4-amdgcn-amd-amdhsa--" + id,
        "--input=" + bundle_in(file), "--output=" + output});
  return output;
}

void check_text(std::string_view text, std::string_view part, bool wanted, const char* file,
                int line) {
  const bool is_right = contains(text, part) == wanted;
  CHECK_MESSAGE(is_right, fmt::format("{}:{}: '{}' is {}in:\n{}", file, line, part,
                                      wanted ? "not " : "", text));
}

long long most_steps_at_once(const Folder& folder, const Strings& ninja) {
  long long most = 0;
  const std::string output = folder.must(ninja, {"NINJA_STATUS=counts %s %f "});
  for (const std::string& line : starting_with(split(output, "\n"), "counts ")) {
    const Strings words = split(line, " ");
    most = std::max(most, std::stoll(words.at(1)) - std::stoll(words.at(2)) + 1);
  }
  return most;
}

Strings starting_with(const Strings& lines, std::string_view start) {
  Strings kept = lines;
  std::erase_if(kept, [&](const std::string& line) { return !line.starts_with(start); });
  return kept;
}

std::string hip_kernel(const std::string& name, const std::string& value) {
  return fmt::format("extern \"C\" __attribute__((global)) void {}(int* out) {{ *out = {}; }}\n",
                     name, value);
}

std::string c_kernel(const std::string& name, const std::string& value) {
  return fmt::format("__attribute__((amdgpu_kernel)) void {}(int* out) {{ *out = {}; }}\n", name,
                     value);
}

}  // namespace kgen::test
