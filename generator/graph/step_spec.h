// What the plan tells each action, beside its files and its tool's command. `action` names the
// function that runs it. A spec `is_pure` when kgen itself makes the output, from the inputs alone.
// The specs of precompiled headers, caches and joins are in those folders.
#pragma once

#include "generator/graph/fields.h"

namespace kgen {

// Runs the command, and nothing else.
struct ToolSpec {
  static constexpr std::string_view action = "tool";
  void fields(auto&& /*field*/) {}
};

struct CopySpec {
  static constexpr std::string_view action = "copy";
  static constexpr bool is_pure = true;
  void fields(auto&& /*field*/) {}
};

enum class HeaderList : std::uint8_t { from_compile, from_scan, none };

struct CompileSpec {
  static constexpr std::string_view action = "compile";
  HeaderList headers = HeaderList::from_compile;
  // Searched because of a flag that does not spell them.
  Strings implied_folders;
  // For IR: the code object version that it must have.
  int foreign_ir_version = 0;
  // A HIP device pass that stops at the object.
  bool is_unlinked_hip = false;
  // A precompiled header changes debug information, so a change of this choice must recompile.
  bool debugs_with_precompiled = false;
  // The bitcode is a product, so even the source offsets of its inline assembly must be plain.
  bool keeps_offsets = false;
  // It is for a GPU's back end, which would otherwise run again whenever they move.
  bool ignores_offsets = false;

  void fields(auto&& field) {
    field("headers", headers);
    field("searches", implied_folders);
    field("foreign-ir", foreign_ir_version);
    field("unlinked-hip", is_unlinked_hip);
    field("debug-pch", debugs_with_precompiled);
    field("keeps-offsets", keeps_offsets);
    field("ignores-offsets", ignores_offsets);
  }
};

// Finishes a split compile.
struct BackEndSpec {
  static constexpr std::string_view action = "back-end";
  void fields(auto&& /*field*/) {}
};

// Generates code from a linked module.
struct CodegenSpec {
  static constexpr std::string_view action = "codegen";
  // Where -save-temps wants it.
  std::string assembly;

  void fields(auto&& field) { field("assembly", assembly); }
};

struct KernelLimit {
  std::string figure;
  long long ceiling = 0;

  void fields(auto&& field) {
    field("figure", figure);
    field("ceiling", ceiling);
  }
};

// Checks a code object that the command makes, or else that the input is.
struct CodeObjectSpec {
  static constexpr std::string_view action = "code-object";
  std::vector<KernelLimit> limits;

  void fields(auto&& field) { field("limit", limits); }
};

struct LinkSpec {
  static constexpr std::string_view action = "link";
  std::vector<KernelLimit> limits;
  bool has_opencl = false;
  // How many of the inputs were compiled one by one, if several were.
  size_t separate_objects = 0;

  void fields(auto&& field) {
    field("limit", limits);
    field("opencl", has_opencl);
    field("separate", separate_objects);
  }
};

struct SectionSpec {
  static constexpr std::string_view action = "section";
  static constexpr bool is_pure = true;
  std::string name;

  void fields(auto&& field) { field("name", name); }
};

struct BundleSpec {
  static constexpr std::string_view action = "bundle";
  // Of a compressed bundle, as the HIP runtime reads it; 0 when any will do.
  int newest_format = 0;

  void fields(auto&& field) { field("newest-format", newest_format); }
};

struct AnchorKernelsSpec {
  static constexpr std::string_view action = "anchor-kernels";
  static constexpr bool is_pure = true;
  void fields(auto&& /*field*/) {}
};

struct KeepUncalledSpec {
  static constexpr std::string_view action = "keep-uncalled";
  static constexpr bool is_pure = true;
  void fields(auto&& /*field*/) {}
};

// The inputs are a host object and the bundle for it.
struct FatBinarySpec {
  static constexpr std::string_view action = "fat-binary";
  static constexpr bool is_pure = true;
  void fields(auto&& /*field*/) {}
};

struct FatBinaryStubSpec {
  static constexpr std::string_view action = "fat-binary-stub";
  std::string bundle;

  void fields(auto&& field) { field("bundle", bundle); }
};

struct CommandSpec {
  static constexpr std::string_view action = "command";
  Strings more_outputs;
  std::string depfile;

  void fields(auto&& field) {
    field("output", more_outputs);
    field("depfile", depfile);
  }
};

struct EmbedEntry {
  std::string name;
  std::string target;
  std::string target_id;

  void fields(auto&& field) {
    field("name", name);
    field("target", target);
    field("id", target_id);
  }
};

// One file of an EmbedSpec. The inputs are the files of the entries, if it holds their bytes.
struct EmbedFileSpec {
  static constexpr std::string_view action = "embed";
  bool is_header = false;
  std::string symbol;
  std::string cpp_namespace;
  std::string header_name;
  bool header_only = false;
  bool bare_names = false;
  std::vector<EmbedEntry> entries;

  void fields(auto&& field) {
    field("is-header", is_header);
    field("symbol", symbol);
    field("namespace", cpp_namespace);
    field("header", header_name);
    field("header-only", header_only);
    field("bare-names", bare_names);
    field("entry", entries);
  }
};

struct CmakeCall {
  Strings words;

  void fields(auto&& field) { field("word", words); }
};

struct LlvmBuildSpec {
  static constexpr std::string_view action = "llvm-build";
  std::string source;
  Strings external_projects;
  bool has_tests = false;
  // Empty for the step that configures.
  std::string installation;
  std::vector<CmakeCall> calls;

  void fields(auto&& field) {
    field("source", source);
    field("external", external_projects);
    field("tests", has_tests);
    field("installs", installation);
    field("call", calls);
  }
};

}  // namespace kgen
