#include "generator/ninja/reader.h"

#include <fmt/format.h>

#include "generator/ninja/evaluate.h"
#include "rules/base/failure.h"
#include "rules/base/files.h"
#include "rules/base/paths.h"

namespace kgen::ninja {
namespace {

constexpr int deepest_inclusion = 64;

using RawPaths = std::vector<std::string_view>;

class Parser {
 public:
  Parser(Manifest& manifest, const std::string& folder, const std::string& path, Scope& scope,
         int depth)
      : manifest_(manifest), folder_(folder), scope_(scope), depth_(depth) {
    text_ =
        manifest.files.emplace_back(ManifestFile{path, read_file(join_path(folder, path))}).text;
  }

  void parse() {
    while (skip_comments(), at_ < text_.size()) {
      begin_ = at_;
      skip_blanks();
      if (take_line_end()) continue;
      const std::string_view word = name();
      if (word == "build") {
        parse_edge();
      } else if (word == "rule" || word == "pool") {
        parse_block(word == "rule");
      } else if (word == "include" || word == "subninja") {
        parse_inclusion(word == "subninja");
      } else if (word == "default") {
        raw_value();
        manifest_.has_default = true;
      } else {
        std::string value = evaluate(assigned_value(), scope_);
        scope_.variables[word] = std::move(value);
      }
    }
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    const auto line = std::ranges::count(text_.substr(0, at_), '\n') + 1;
    throw Failure(fmt::format("{}:{}: {}", manifest_.files[file_].path, line, problem),
                  "see whether Ninja itself can read this file");
  }

  std::string_view rest() const { return text_.substr(at_); }
  Extent extent() const { return {file_, begin_, at_}; }

  bool take(std::string_view token) {
    if (!rest().starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  bool take_line_end() { return at_ == text_.size() || take("\n") || take("\r\n"); }

  void skip_blanks() {
    while (take(" ") || take("$\n") || take("$\r\n")) {
    }
  }

  void skip_comments() {
    for (size_t first = 0;
         (first = text_.find_first_not_of(' ', at_)) < text_.size() && text_[first] == '#';) {
      at_ = std::min(text_.find('\n', first), text_.size() - 1) + 1;
    }
  }

  std::string_view name() {
    const size_t start = at_;
    while (at_ < text_.size() && (is_variable_letter(text_[at_]) || text_[at_] == '.')) ++at_;
    if (at_ == start) fail("expected a name");
    const std::string_view word = text_.substr(start, at_ - start);
    skip_blanks();
    return word;
  }

  // As it is written, with its escapes.
  std::string_view raw_text(bool is_path) {
    const size_t start = at_;
    while (at_ < text_.size()) {
      const char letter = text_[at_];
      if (letter == '\n' || letter == '\r') break;
      if (is_path && (letter == ' ' || letter == ':' || letter == '|')) break;
      if (letter != '$') {
        ++at_;
      } else if (take("$\n") || take("$\r\n")) {
        skip_blanks();
      } else {
        const std::string_view next = text_.substr(at_ + 1, 1);
        if (next.empty() || (!is_variable_letter(next[0]) && !contains("$ :{^", next))) {
          fail("a '$' escapes nothing");
        }
        at_ += 2;
      }
    }
    return text_.substr(start, at_ - start);
  }

  std::string_view raw_value() {
    const std::string_view value = raw_text(false);
    if (!take_line_end()) fail("expected a line break");
    return value;
  }

  std::string_view assigned_value() {
    if (!take("=")) fail("expected '='");
    skip_blanks();
    return raw_value();
  }

  RawPaths raw_paths() {
    RawPaths paths;
    for (std::string_view path; skip_blanks(), !(path = raw_text(true)).empty();) {
      paths.push_back(path);
    }
    return paths;
  }

  RawPaths raw_paths_after(std::string_view mark) {
    const bool is_longer_mark =
        mark == "|" && (rest().starts_with("||") || rest().starts_with("|@"));
    return !is_longer_mark && take(mark) ? raw_paths() : RawPaths();
  }

  void each_binding(const auto& bind) {
    for (size_t end = at_;; end = at_) {
      skip_comments();
      const bool is_indented = rest().starts_with(' ');
      skip_blanks();
      if (!is_indented || take_line_end()) {
        at_ = end;
        return;
      }
      const std::string_view key = name();
      bind(key, assigned_value());
    }
  }

  void parse_block(bool is_rule) {
    const std::string_view block = name();
    if (!take_line_end()) fail("expected a line break");
    RuleBindings bindings;
    each_binding([&](std::string_view key, std::string_view raw) { bindings[key] = raw; });
    if (is_rule) {
      scope_.rules[block] = std::move(bindings);
    } else {
      const std::string depth = evaluate(bindings["depth"], scope_);
      manifest_.pools[block] = {extent(), parse_integer(trim(depth)).value_or(0)};
    }
  }

  void parse_inclusion(bool has_own_scope) {
    const RawPaths paths = raw_paths();
    if (paths.size() != 1 || !take_line_end()) fail("expected one path");
    if (depth_ == deepest_inclusion) fail("the files include each other in a cycle");
    manifest_.inclusions.push_back({extent(), manifest_.files.size(), has_own_scope});
    Scope& scope = has_own_scope ? manifest_.scopes.emplace_back(Scope{.parent = &scope_}) : scope_;
    Parser(manifest_, folder_, evaluate(paths[0], scope_), scope, depth_ + 1).parse();
  }

  const RuleBindings* rule_named(std::string_view rule) const {
    for (const Scope* scope = &scope_; scope != nullptr; scope = scope->parent) {
      if (const auto found = scope->rules.find(rule); found != scope->rules.end()) {
        return &found->second;
      }
    }
    if (rule != "phony") fail(fmt::format("there is no rule '{}'", rule));
    return nullptr;
  }

  void parse_edge() {
    Edge& edge = manifest_.edges.emplace_back(Edge{.scope = &scope_});
    std::vector<std::pair<Strings*, RawPaths>> lists;
    lists.emplace_back(&edge.outputs, raw_paths());
    lists.emplace_back(&edge.implicit_outputs, raw_paths_after("|"));
    if (!take(":")) fail("expected ':'");
    skip_blanks();
    edge.rule = rule_named(name());
    lists.emplace_back(&edge.inputs, raw_paths());
    lists.emplace_back(&edge.implicit, raw_paths_after("|"));
    lists.emplace_back(&edge.order_only, raw_paths_after("||"));
    edge.end_of_inputs = at_;
    lists.emplace_back(&edge.validations, raw_paths_after("|@"));
    if (!take_line_end()) fail("expected a line break");
    each_binding([&](std::string_view key, std::string_view raw) {
      // The last of two counts, and a search finds the first.
      edge.bindings.emplace(edge.bindings.begin(), key, evaluate(raw, scope_));
    });
    edge.extent = extent();
    for (const auto& [paths, written] : lists) {
      for (const std::string_view raw : written) {
        paths->push_back(normal_path(evaluate_path(raw, edge)));
      }
    }
    for (const Strings* outputs : {&edge.outputs, &edge.implicit_outputs}) {
      for (const std::string& output : *outputs) manifest_.makers.emplace(output, &edge);
    }
  }

  Manifest& manifest_;
  const std::string& folder_;
  Scope& scope_;
  int depth_;
  size_t file_ = manifest_.files.size();
  std::string_view text_;
  size_t at_ = 0;
  size_t begin_ = 0;
};

}  // namespace

Manifest::Manifest(const std::string& folder, const std::string& path) {
  Parser(*this, folder, path, scopes.emplace_back(), 0).parse();
}

const Edge* Manifest::maker_of(std::string_view path) const {
  const auto found = makers.find(path);
  return found != makers.end() ? found->second : nullptr;
}

}  // namespace kgen::ninja
