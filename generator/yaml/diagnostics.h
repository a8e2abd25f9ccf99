// Collects errors, warnings and notes, so that one run reports them all.
#pragma once

#include <cstdint>
#include <exception>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "generator/yaml/location.h"

namespace kgen {

enum class Severity : std::uint8_t { note, warning, error };

struct Diagnostic {
  Severity severity = Severity::error;
  Location where;
  std::string message;
  std::string hint;
  // A second place that is involved, such as the first of two duplicates.
  Location related;
  std::string related_message;
};

// Thrown to stop work after errors that Diagnostics already holds.
struct Reported : std::exception {};

class Diagnostics {
 public:
  // A repeat of the same message at the same place is dropped. Throws Reported at the limit of
  // errors or of their repeats.
  void add(Diagnostic diagnostic);
  void error(Location where, std::string message, std::string hint);
  [[noreturn]] void fatal(Location where, std::string message, std::string hint);
  // Throws Reported when there are errors.
  void stop_on_errors() const;
  bool has_errors() const { return errors_ > 0; }
  // Counts every error that was added, repeats too.
  size_t faults() const { return faults_; }

  const std::vector<Diagnostic>& all() const { return diagnostics_; }
  // Each as `file:line:col: error: message`, the line, a caret and `hint: ...`; one without a
  // place starts with `kgen: `.
  std::string render(bool colour) const;

 private:
  std::vector<Diagnostic> diagnostics_;
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string>> seen_;
  size_t errors_ = 0;
  size_t faults_ = 0;
};

}  // namespace kgen
