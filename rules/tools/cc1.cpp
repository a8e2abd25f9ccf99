#include "rules/tools/cc1.h"

namespace kgen {
namespace {

Recipe run_compiler(Strings compiler, std::string_view title, const std::string& language,
                    FileType makes) {
  std::erase_if(compiler, [](const std::string& word) { return word.starts_with("-flto"); });
  const Work work = makes == FileType::host_object ? Work::open : Work::heavy;
  Recipe recipe{.title = title, .makes = makes, .work = work, .tools = {Tool::clang}};
  recipe.add(compiler, from_driver)
      .add_form({makes == FileType::bitcode ? "-emit-llvm-bc" : "-emit-obj"});
  return recipe.writes_output().add({"-x", language}).reads_inputs();
}

// Unlike a lone HIP source, it keeps its uncalled functions.
Strings for_linked_module(const PlainCall& call, const std::string& side_stem) {
  Strings compiler = with_side_files(call.compiler, side_stem);
  const auto flag = std::ranges::search(compiler, Strings{"-mllvm", "-amdgpu-internalize-symbols"});
  compiler.erase(flag.begin(), flag.end());
  return compiler;
}

}  // namespace

Recipe back_end(const PlainCall& call, bool hides_warnings) {
  Recipe recipe = run_compiler(
      call.compiler, "CODEGEN", "ir",
      has(call.compiler, "-fcuda-is-device") ? FileType::device_object : FileType::host_object);
  recipe.work = Work::heavy;
  // Only `-w` overrides a pragma. Whatever else it has to say, the plain command says in its place.
  return hides_warnings ? recipe.add({"-w"}) : recipe;
}

Recipe generate_code(const PlainCall& call, const std::string& side_stem) {
  return run_compiler(for_linked_module(call, side_stem), "CODEGEN", "ir", FileType::device_object);
}

Recipe optimise_bitcode(const PlainCall& call, const std::string& side_stem) {
  return run_compiler(for_linked_module(call, side_stem), "OPT", "ir", FileType::bitcode);
}

Recipe compile_for_host(const PlainCall& call, const std::string& language) {
  Strings compiler = with_side_files(call.compiler, "");
  std::erase_if(compiler,
                [](const std::string& word) { return word.starts_with("-debug-info-kind="); });
  return run_compiler(std::move(compiler), "REGISTER", language, FileType::host_object);
}

Recipe translate_to_spirv(const PlainCall& call) {
  Recipe recipe{.title = "SPIRV", .makes = FileType::spirv, .tools = {Tool::clang}};
  for (const std::string& word : call.translator) {
    if (!word.starts_with(file_gap)) recipe.add({word}, from_driver);
  }
  return recipe.reads_inputs().writes_output();
}

}  // namespace kgen
