// Writes Ninja's syntax, with the methods of Ninja's own ninja_syntax.py and complete escaping.
// Whatever Ninja cannot express throws a Failure that names it.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rules/base/text.h"

namespace kgen::ninja {

// Text in Ninja's own language, where `$in` is a variable. Paths are plain strings and literal.
struct Expression {
  std::string text;
};

// An expression that evaluates to exactly `text`.
Expression escape(std::string_view text);
// `path` as a Writer's build line spells it. For a variable's value, use `escape`.
std::string escape_path(std::string_view path);
// An expression for /bin/sh words that are exactly `arguments`.
Expression escape_arguments(const Strings& arguments);
// The words of text that is quoted as by `escape_arguments`, or as Ninja quotes `$in` and `$out`.
Strings split_arguments(std::string_view text);
// Why Ninja cannot name this path, or "" when it can.
std::string path_problem(std::string_view path);
// Why a command cannot hold this argument, or "" when it can.
std::string argument_problem(std::string_view argument);

using Paths = std::span<const std::string>;
using Variables = std::vector<std::pair<std::string, Expression>>;

struct RuleOptions {
  Expression description;
  Expression depfile;
  bool generator = false;
  std::string pool;
  bool restat = false;
  Expression rspfile;
  Expression rspfile_content;
  std::string deps;
};

struct BuildOptions {
  Paths implicit;
  Paths order_only;
  Variables variables;
  Paths implicit_outputs;
  std::string pool;
  std::string dyndep;
  Paths validations;
};

class Writer {
 public:
  // Appends to `output`. A width of 0 wraps no lines.
  explicit Writer(std::string& output, size_t width = 78) : output_(output), width_(width) {}

  void newline();
  void comment(std::string_view text);
  void variable(std::string_view key, const Expression& value, int indent = 0);
  void pool(std::string_view name, int depth);
  void rule(std::string_view name, const Expression& command, const RuleOptions& options = {});
  void build(Paths outputs, std::string_view rule, Paths inputs = {},
             const BuildOptions& options = {});
  void include(std::string_view path);
  void subninja(std::string_view path);
  // `default` is a keyword of C++.
  void default_(Paths paths);

 private:
  void start_line();
  void end_line(int indent = 0);
  void add_paths(std::string_view separator, Paths paths);
  void add_path(std::string_view path);
  void optional_variable(std::string_view key, const Expression& value);

  std::string& output_;
  size_t width_;
  size_t line_start_ = 0;
  bool bar_is_defined_ = false;
};

}  // namespace kgen::ninja
