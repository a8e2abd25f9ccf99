#include "generator/adopt/find_compiles.h"

#include <fmt/format.h>

#include <utility>

#include "generator/adopt/command_shape.h"
#include "generator/adopt/command_words.h"
#include "generator/adopt/edge_inputs.h"
#include "generator/adopt/target_names.h"
#include "generator/ninja/manifest.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"
#include "rules/base/process.h"
#include "rules/tools/flags.h"

namespace kgen {
namespace {

constexpr int deepest_response_file = 16;

bool is_launcher(std::string_view program) {
  return is_listed(file_name_of(program), "ccache sccache");
}

bool looks_like_hip_compile(const Strings& words, const std::string& output) {
  bool is_hip = false;
  bool compiles = false;
  bool writes_output = false;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const std::string_view previous = index > 0 ? std::string_view(words[index - 1]) : "";
    is_hip = is_hip || word == "-xhip" || (previous == "-x" && word == "hip") ||
             (!word.starts_with('-') && (word.ends_with(".hip") || is_hipcc(word)));
    compiles = compiles || word == "-c" || word == "--genco";
    const bool names_output = previous == "-o" || word.starts_with("-o");
    writes_output = writes_output || (names_output && word.ends_with(file_name_of(output)));
  }
  return is_hip && compiles && writes_output;
}

class Finder {
 public:
  explicit Finder(ForeignBuild& build) : build_(build) {}

  void consider(const ninja::Edge& edge) {
    if (edge.rule == nullptr || edge.outputs.empty()) return;
    if (build_.manifest.files[edge.extent.file].text.starts_with(manifest_mark)) return;
    const std::string text = edge.value("command");
    if (!contains(text, "hip") && !contains(text, "@")) return;
    ShellWords command = shell_words(text);
    ForeignCompile compile{.edge = &edge, .object = edge.outputs[0]};
    Strings words;
    expand_response_files(std::move(command.words), words, compile, 0);
    if (!looks_like_hip_compile(words, compile.object)) return;
    if (command.needs_shell || words[0].find('=') < words[0].find('/')) {
      compile.obstacle = "its command needs a shell";
    }
    if (compile.obstacle.empty()) compile.obstacle = read_command(std::move(words), compile);
    if (compile.obstacle.empty()) compile.obstacle = inputs_.read(compile);
    compile.target = names_.of(compile.object);
    if (compile.source.empty() && !edge.inputs.empty()) compile.source = edge.inputs[0];
    build_.compiles.push_back(std::move(compile));
  }

 private:
  void expand_response_files(Strings written, Strings& words, ForeignCompile& compile, int depth) {
    for (std::string& word : written) {
      if (!word.starts_with('@') || depth == deepest_response_file) {
        words.push_back(std::move(word));
        continue;
      }
      const std::string path = normal_path(word.substr(1));
      std::optional<std::string> text;
      if (path == normal_path(compile.edge->value("rspfile"))) {
        text = compile.edge->value("rspfile_content");
      } else if (build_.manifest.maker_of(path) == nullptr) {
        text = try_read_file(*build_.files_read.insert(join_path(build_.folder, path)).first);
      }
      if (!text) compile.obstacle = "it reads a response file that the build has yet to write";
      expand_response_files(response_file_words(text.value_or("")), words, compile, depth + 1);
    }
  }

  struct Program {
    std::string path;
    // Set when the name is a link to a compiler cache, which runs the next program of that name.
    std::string launcher;
    bool is_compiler = false;
  };

  const Program& program_named(const std::string& name) {
    const auto [entry, is_new] = programs_.try_emplace(name);
    Program& program = entry->second;
    if (!is_new) return program;
    const auto find = [&](const std::string& path) {
      return find_program(contains(path, "/") ? join_path(build_.folder, path) : path).value_or("");
    };
    program.path = find(name);
    if (program.path.empty() || is_launcher(name)) return program;
    if (is_launcher(real_path(program.path))) {
      program.launcher = real_path(std::exchange(program.path, ""));
      for (const std::string& folder : split(environment_variable("PATH"), ":")) {
        const std::string next = find(join_path(folder, file_name_of(name)));
        if (program.path.empty() && !next.empty() && !is_launcher(real_path(next))) {
          program.path = next;
        }
      }
    }
    if (!program.path.empty()) build_.files_read.insert(program.path);
    program.is_compiler =
        !program.path.empty() && (is_hipcc(name) || contains(file_name_of(name), "clang") ||
                                  contains(file_name_of(real_path(program.path)), "clang"));
    return program;
  }

  // Returns the obstacle, if there is one.
  std::string read_command(Strings words, ForeignCompile& compile) {
    ForeignCommand command;
    size_t index = 0;
    if (is_launcher(words[0])) command.launcher = program_named(words[index++]).path;
    const Program& compiler = program_named(words[index]);
    if (!compiler.is_compiler) {
      return fmt::format("{} '{}'",
                         compiler.path.empty() ? "there is no program" : "it runs through",
                         words[index]);
    }
    if (command.launcher.empty()) command.launcher = compiler.launcher;
    command.words.reserve(words.size());
    command.words.push_back(compiler.path);
    std::string output;
    while (++index < words.size()) {
      std::string& word = words[index];
      const bool has_next = index + 1 < words.size();
      if (word.starts_with("-o") && !word.starts_with("-obj")) {
        output = word == "-o" && has_next ? words[++index] : word.substr(2);
      } else if (is_listed(word, "-MF -MT -MQ")) {
        ++index;
      } else if (takes_separate_value(word) && has_next) {
        append(command.words, {word, words[++index]});
      } else if (compile.source.empty() && !word.starts_with('-') &&
                 has(compile.edge->inputs, normal_path(word))) {
        compile.source = word;
        command.extension = extension_of(word);
        command.words.push_back(std::string(source_gap) + command.extension);
      } else if (!is_listed(word, "-MD -MMD -MP -MF* -MT* -MQ*")) {
        command.words.push_back(std::move(word));
      }
    }
    if (compile.source.empty()) return "its source is not an input of its edge";
    const auto absolute = [&](const std::string& path) {
      return normal_path(join_path(build_.folder, path));
    };
    if (absolute(output) != absolute(compile.object)) return "its edge names another output";
    const ForeignCommand*& known = commands_[hash_of(command.words, hash_of(command.launcher))];
    if (known == nullptr) known = &build_.commands.emplace_back(std::move(command));
    compile.command = known;
    return {};
  }

  ForeignBuild& build_;
  EdgeInputs inputs_{build_};
  TargetNames names_{build_.manifest};
  std::map<std::string, Program> programs_;
  std::unordered_map<Hash, const ForeignCommand*> commands_;
};

}  // namespace

ForeignBuild find_compiles(const std::string& folder, const ninja::Manifest& manifest) {
  ForeignBuild build{folder, manifest};
  for (const ninja::ManifestFile& file : manifest.files) {
    build.files_read.insert(join_path(folder, file.path));
  }
  Finder finder(build);
  for (const ninja::Edge& edge : manifest.edges) finder.consider(edge);
  return build;
}

}  // namespace kgen
