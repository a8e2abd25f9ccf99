// The files of a random project. Every header that a source reads shows in its kernel's bytes.
#include <fmt/format.h>

#include "rules/base/paths.h"
#include "tests/e2e/build_contents.h"
#include "tests/e2e/padding.h"
#include "tests/e2e/random_project.h"

namespace kgen::test {
namespace {

std::string include_text(const std::string& name) {
  const std::string line = fmt::format("#include \"{}.h\"\n", name);
  if (name == "chip") return "#ifdef __gfx90a__\n" + line + "#endif\n";
  if (name == "device") return "#ifdef __HIP_DEVICE_COMPILE__\n" + line + "#endif\n";
  if (name == "maybe") return "#if __has_include(\"maybe.h\")\n" + line + "#endif\n";
  return name == "angled" ? "#include <angled.h>\n" : line;
}

std::string includes_text(const Strings& names) {
  std::string text;
  for (const std::string& name : names) text += include_text(name);
  return text;
}

// A second reading, and the value of KNOB, each change the result.
std::string header_body(std::string_view name, size_t value) {
  return fmt::format(
      "#ifdef has_{0}\n#define again_{0}\n#else\n#define has_{0}\n"
      "enum {{ first_{0} = {1} }};\n#endif\n#undef last_{0}\n"
      "#if KNOB > 1\n#define last_{0} {1}1\n#else\n#define last_{0} {1}2\n#endif\n",
      name, value);
}

std::string kernel_text(std::string_view name, size_t value) {
  std::string sum = fmt::format("{}\n#ifdef KNOB\n+ KNOB\n#endif\n", value);
  for (const char* header : {"a", "b", "angled", "chip", "device", "maybe", "made"}) {
    sum += fmt::format(
        "#ifdef has_{0}\n+ 3 * first_{0} + last_{0}\n#endif\n#ifdef again_{0}\n+ 7\n#endif\n",
        header);
  }
  return fmt::format(R"(#ifdef __HIP__
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
{2}#endif
int host_{0} = {1};
extern "C" __attribute__((global))
#else
__attribute__((amdgpu_kernel))
#endif
void {0}(int* out) {{ *out = {1}; }}
)",
                     name, sum, launch_declarations);
}

}  // namespace

std::string RandomProject::description() const {
  std::string text = fmt::format("archs: [{}]\ndefaults:\n  include_dirs: [{}]\n",
                                 join(now_.archs, ", "), join(now_.include_dirs, ", "));
  if (!has_hip_headers_) text += "  flags: [-nogpuinc]\n  device_libs: false\n";
  text += "targets:\n";
  Strings embedded;
  bool generates = false;
  for (const Target& target : now_.targets) {
    Strings sources;
    for (const auto& [name, code] : target.sources) sources.push_back(name);
    if (target.globs) sources = {"*"};
    for (std::string& source : sources) {
      source = fmt::format("{}/{}{}", target.folder, source, target.extension);
    }
    if (target.uses_shared_source) sources.push_back("shared" + target.extension);
    text += fmt::format("  {}:\n    kind: {}\n    pipeline: {}\n    sources: [{}]\n", target.name,
                        target.kind, target.pipeline, join(sources, ", "));
    for (const auto& [key, value] : target.settings) {
      text += fmt::format("    {}: {}\n", key, value);
    }
    if (target.uses_generated_header) text += "    deps: [made]\n";
    generates = generates || target.uses_generated_header;
    if (target.kind == "code_object" || target.kind == "bundle") embedded.push_back(target.name);
  }
  if (generates) {
    text +=
        "  made:\n    kind: command\n    inputs: [made.txt]\n    outputs: [made/made.h]\n"
        "    run: [cp, $(source_dir)/made.txt, $(build_dir)/made/made.h]\n"
        "    public: {include_dirs: [$(build_dir)/made]}\n";
  }
  if (now_.embeds && !embedded.empty()) {
    text += fmt::format("  table: {{kind: embed, deps: [{}]}}\n", join(embedded, ", "));
  }
  return text;
}

FileTree RandomProject::files() const {
  const std::string shared = include_text("a") + kernel_text("shared", 1);
  FileTree files{{"kgen.yaml", description()},
                 {"made.txt", header_body("made", now_.generated_value)},
                 {"first/.keep", ""},
                 {"shared.c", shared},
                 {"shared.hip", shared}};
  for (const auto& [path, code] : now_.headers) {
    const std::string body = includes_text(code.includes) + header_body(stem_of(path), code.value) +
                             // Only a large header is precompiled.
                             padding(code.value % 2 == 0 ? 1000 : 0);
    files[path] =
        code.top != "guard"
            ? code.top + "\n" + body
            : fmt::format("#ifndef guard_{0}\n#define guard_{0}\n{1}#endif\n", stem_of(path), body);
  }
  for (const Target& target : now_.targets) {
    for (const auto& [name, code] : target.sources) {
      files[fmt::format("{}/{}{}", target.folder, name, target.extension)] =
          code.top + "\n" +
          (has_hip_headers_ && target.extension == ".hip" ? "#include <hip/hip_runtime.h>\n" : "") +
          includes_text(code.includes) +
          (target.uses_generated_header ? include_text("made") : "") +
          kernel_text(name, code.value) +
          // Only a large source has its front and back end run apart.
          std::string(code.value % 2 == 0 ? 20'000 : 0, '\n');
    }
  }
  return files;
}

}  // namespace kgen::test
