#include "generator/cli/adopt_compiles.h"

#include <fmt/format.h>

#include <memory>

#include "generator/adopt/ask_compilers.h"
#include "generator/adopt/job_difference.h"
#include "generator/adopt/project_text.h"
#include "generator/build_dir/adopted_paths.h"
#include "generator/cli/generate.h"
#include "rules/base/failure.h"

namespace kgen {
namespace {

// One build has one toolchain and one launcher: that of the most compiles.
template <typename Choice>
Choice most_used(const std::map<Choice, size_t>& uses) {
  if (uses.empty()) return {};
  return std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; })->first;
}

Hash identity_of(const Toolchain& toolchain) {
  return hash_of(toolchain.system_include_dirs,
                 toolchain.program(Tool::clang).identity + toolchain.device_libraries.identity);
}

class CompileAdopter {
 public:
  CompileAdopter(ForeignBuild& build, const std::string& name, const Options& options)
      : build_(build), folder_(join_path(build.folder, name)), options_(options) {
    options_.project = folder_ + "/kgen.yaml";
    options_.build_dir = build.folder;
    options_.subninja = name;
    options_.regenerate = false;
  }

  void run() {
    const std::vector<ForeignCompile> found = build_.compiles;
    const std::string launcher = options_.launcher;
    while (!attempt()) {
      answers_.forget();
      build_.compiles = found;
      options_.launcher = launcher;
    }
  }

 private:
  // Returns false when the cached answers turn out to be another toolchain's.
  bool attempt() {
    ask_compilers(build_, answers_);
    choose_toolchain();
    choose_launcher();
    // Each round ends it, or leaves at least one more compile out.
    while (true) {
      const ProjectText text = project_text(build_);
      if (text.compiles.empty()) break;
      write_if_changed(state::adopted_objects.in(folder_), text.objects);
      write_if_changed(options_.project, text.yaml);
      LookLog looks;
      std::unique_ptr<Session> session = plan(text, looks);
      if (session == nullptr) continue;
      if (answers_.predate(identity_of(session->toolchain))) return false;
      if (!confirm(*session, text)) {
        remember_toolchain(session->request, session->toolchain);
        continue;
      }
      answers_.save(identity_of(session->toolchain));
      write_build(*session, options_, std::move(looks));
      return true;
    }
    for (const std::string& file :
         {state::adopted_objects.in(folder_), options_.project, folder_ + "/build.ninja"}) {
      remove_file(file);
    }
    return true;
  }

  void choose_toolchain() {
    std::unordered_map<Hash, ForeignToolchain> by_shape;
    std::map<ForeignToolchain, size_t> uses;
    for (const ForeignCompile& compile : build_.compiles) {
      if (!compile.obstacle.empty()) continue;
      const auto [entry, is_new] = by_shape.try_emplace(compile.command->shape);
      if (is_new) entry->second = toolchain_of(*compile.command, build_.folder);
      ++uses[entry->second];
    }
    const ForeignToolchain chosen = most_used(uses);
    options_.llvm_path = chosen.llvm_path;
    options_.rocm_path = chosen.rocm_path;
    options_.device_lib_path = chosen.device_lib_path;
  }

  void choose_launcher() {
    if (!options_.launcher.empty() || options_.remote) return;
    const auto has_launcher = [](const ForeignCompile& compile) {
      return compile.obstacle.empty() && !compile.command->launcher.empty();
    };
    std::map<std::string, size_t> uses;
    for (const ForeignCompile& compile : build_.compiles) {
      if (has_launcher(compile)) ++uses[compile.command->launcher];
    }
    options_.launcher = most_used(uses);
    for (ForeignCompile& compile : build_.compiles) {
      if (!has_launcher(compile) || compile.command->launcher == options_.launcher) continue;
      compile.obstacle = fmt::format("it runs through '{}', and most others through '{}'",
                                     compile.command->launcher, options_.launcher);
    }
  }

  // Null after an error, which has then become the obstacle of the compiles that it concerns.
  std::unique_ptr<Session> plan(const ProjectText& text, LookLog& looks) const {
    const auto refuse = [&](size_t offset, const std::string& message) {
      for (ForeignCompile* compile : text.compiles_at(offset)) {
        if (compile->obstacle.empty()) compile->obstacle = message;
      }
    };
    const LookLog::Scope scope(&looks);
    try {
      return std::make_unique<Session>(options_, [&](const Diagnostics& diagnostics) {
        for (const Diagnostic& diagnostic : diagnostics.all()) {
          if (diagnostic.severity != Severity::error) continue;
          refuse(diagnostic.where.offset, diagnostic.message);
        }
      });
    } catch (const Reported&) {
      return nullptr;
    } catch (const Failure& failure) {
      refuse(0, failure.what());
      return nullptr;
    }
  }

  // Returns whether the plan reproduces every compile.
  bool confirm(const Session& session, const ProjectText& text) {
    std::unordered_map<Hash, std::string> by_shape;
    for (const Compilation& compilation : session.graph.compilations) {
      if (compilation.options.for_host) continue;
      const ForeignCommand& command =
          *text.compiles_at(compilation.source->where.offset).front()->command;
      const auto [entry, is_new] = by_shape.try_emplace(command.shape);
      if (!is_new) continue;
      entry->second = job_difference(command, compilation.options, session.toolchain, answers_);
    }
    bool is_exact = true;
    for (ForeignCompile* compile : text.compiles) {
      const auto verdict = by_shape.find(compile->command->shape);
      compile->obstacle = verdict != by_shape.end() ? verdict->second : "it has no device pass";
      is_exact = is_exact && compile->obstacle.empty();
    }
    return is_exact;
  }

  ForeignBuild& build_;
  std::string folder_;
  Options options_;
  CompilerAnswers answers_{build_.folder, state::adopted_answers.in(folder_)};
};

}  // namespace

void adopt_compiles(ForeignBuild& build, const std::string& name, const Options& options) {
  CompileAdopter(build, name, options).run();
}

}  // namespace kgen
