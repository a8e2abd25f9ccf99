// Writes Ninja's statements. Each line goes straight into the output, and is wrapped afterwards.
#include "generator/ninja/syntax.h"

#include <algorithm>

#include "generator/ninja/escape.h"

namespace kgen::ninja {
namespace {

constexpr size_t none = std::string_view::npos;

bool is_word_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '_' || byte == '-';
}

bool is_name(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char byte) { return is_word_byte(byte) || byte == '.'; });
}

void check_name(std::string_view what, std::string_view name) {
  if (!is_name(name)) refuse_if("a name is made of letters, digits, '_', '-' and '.'", what, name);
}

// `rest` is what follows a dollar.
bool is_escape(std::string_view rest) {
  if (rest.empty()) return false;
  if (rest[0] == '{') return rest.find('}') != none && is_name(rest.substr(1, rest.find('}') - 1));
  return rest[0] == '$' || rest[0] == ' ' || rest[0] == ':' || is_word_byte(rest[0]);
}

void check_expression(std::string_view text) {
  refuse_if(argument_problem(text), "value", text);
  for (size_t at = text.find('$'); at != none; at = text.find('$', at + 2)) {
    if (!is_escape(text.substr(at + 1))) refuse_if("a '$' in it starts nothing", "value", text);
  }
}

// The last place before `room` where the line may break, else the first after it. Ninja drops the
// spaces that start a continued line, so of several only the last will do.
size_t find_break(std::string_view text, size_t room) {
  size_t best = none;
  for (size_t at = 0; at + 1 < text.size() && (at < room || best == none); ++at) {
    if (text[at] == '$') {
      ++at;
    } else if (text[at] == ' ' && text[at + 1] != ' ') {
      best = at;
    }
  }
  return best;
}

size_t spaces_for(int indent) { return 2 * static_cast<size_t>(indent); }

}  // namespace

void Writer::start_line() { line_start_ = output_.size(); }

void Writer::end_line(int indent) {
  if (width_ != 0 && output_.size() - line_start_ > width_) {
    size_t margin = spaces_for(indent);
    const std::string line = output_.substr(line_start_ + margin);
    output_.resize(line_start_ + margin);
    std::string_view rest = line;
    while (margin + rest.size() > width_) {
      const size_t at = find_break(rest, width_ - std::min(width_, margin + 2));
      if (at == none) break;
      margin = spaces_for(indent + 2);
      output_.append(rest.substr(0, at)).append(" $\n").append(margin, ' ');
      rest.remove_prefix(at + 1);
    }
    output_ += rest;
  }
  output_ += '\n';
}

void Writer::add_path(std::string_view path) {
  output_ += ' ';
  if (!append_path(output_, path) || bar_is_defined_) return;
  const std::string definition = std::string(bar_variable) + " = |\n";
  output_.insert(line_start_, definition);
  line_start_ += definition.size();
  bar_is_defined_ = true;
}

void Writer::add_paths(std::string_view separator, Paths paths) {
  if (paths.empty()) return;
  output_ += separator;
  for (const std::string& path : paths) add_path(path);
}

void Writer::newline() { output_ += '\n'; }

void Writer::comment(std::string_view text) {
  if (text.find('\0') != none) refuse_if("it holds a NUL byte", "comment", text);
  const size_t room = width_ == 0 ? none : std::max<size_t>(width_, 3) - 2;
  do {
    size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (end > room) {
      const size_t space = text.rfind(' ', room);
      end = space != none ? space : std::min(end, text.find(' '));
    }
    output_.append(end == 0 ? "#" : "# ").append(text.substr(0, end)).append("\n");
    text.remove_prefix(end);
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  } while (!text.empty());
}

void Writer::variable(std::string_view key, const Expression& value, int indent) {
  check_name("variable name", key);
  if (key == bar_variable) refuse_if("it stands for '|' in paths", "variable name", key);
  check_expression(value.text);
  start_line();
  output_.append(spaces_for(indent), ' ').append(key).append(value.text.empty() ? " =" : " = ");
  if (value.text.starts_with(' ')) output_ += '$';
  output_ += value.text;
  end_line(indent);
}

void Writer::optional_variable(std::string_view key, const Expression& value) {
  if (!value.text.empty()) variable(key, value, 1);
}

void Writer::pool(std::string_view name, int depth) {
  check_name("pool name", name);
  if (name == "console") refuse_if("it is built in", "pool name", name);
  if (depth < 0) refuse_if("it is negative", "pool depth", std::to_string(depth));
  output_.append("pool ").append(name).append("\n");
  variable("depth", {std::to_string(depth)}, 1);
}

void Writer::rule(std::string_view name, const Expression& command, const RuleOptions& options) {
  check_name("rule name", name);
  if (name == "phony") refuse_if("it is built in", "rule name", name);
  if (command.text.empty()) refuse_if("it has no command", "rule", name);
  if (options.rspfile.text.empty() != options.rspfile_content.text.empty()) {
    refuse_if("rspfile and rspfile_content go together", "rule", name);
  }
  if (!options.pool.empty()) check_name("pool name", options.pool);
  if (!options.deps.empty()) check_name("deps style", options.deps);
  output_.append("rule ").append(name).append("\n");
  variable("command", command, 1);
  optional_variable("description", options.description);
  optional_variable("depfile", options.depfile);
  if (options.generator) variable("generator", {"1"}, 1);
  optional_variable("pool", {options.pool});
  if (options.restat) variable("restat", {"1"}, 1);
  optional_variable("rspfile", options.rspfile);
  optional_variable("rspfile_content", options.rspfile_content);
  optional_variable("deps", {options.deps});
}

void Writer::build(Paths outputs, std::string_view rule, Paths inputs,
                   const BuildOptions& options) {
  check_name("rule name", rule);
  if (outputs.empty() && options.implicit_outputs.empty()) {
    refuse_if("it has no output", "step", rule);
  }
  start_line();
  output_ += "build";
  add_paths("", outputs);
  add_paths(" |", options.implicit_outputs);
  output_.append(": ").append(rule);
  add_paths("", inputs);
  add_paths(" |", options.implicit);
  add_paths(" ||", options.order_only);
  add_paths(" |@", options.validations);
  end_line();
  if (!options.pool.empty()) {
    check_name("pool name", options.pool);
    variable("pool", {options.pool}, 1);
  }
  if (!options.dyndep.empty()) variable("dyndep", escape(options.dyndep), 1);
  for (const auto& [key, value] : options.variables) variable(key, value, 1);
}

void Writer::include(std::string_view path) {
  start_line();
  output_ += "include";
  add_path(path);
  end_line();
  // The included file shares this scope, and may have set the variable.
  bar_is_defined_ = false;
}

void Writer::subninja(std::string_view path) {
  start_line();
  output_ += "subninja";
  add_path(path);
  end_line();
}

void Writer::default_(Paths paths) {
  if (paths.empty()) refuse_if("it has no path", "statement", "default");
  start_line();
  add_paths("default", paths);
  end_line();
}

}  // namespace kgen::ninja
