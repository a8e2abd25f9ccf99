// Asks clang's driver which commands it would run, and keeps the answers.
#pragma once

#include <map>
#include <string>

#include "rules/toolchain/toolchain.h"

namespace kgen {

// The source that a question names. It holds one empty device function.
inline constexpr std::string_view question_source = "kgen-question.src";
// In an answer, every file that is named after that source is `{file}`, then its extension.
inline constexpr std::string_view file_gap = "{file}";

struct DriverAnswer {
  // Each is a program and its arguments.
  std::vector<Strings> jobs;
  // The first, or "".
  std::string error;

  void serialize(auto& members) { members(jobs, error); }
};

// Of what the driver prints under `-###` or `-v`.
DriverAnswer parse_driver_output(const std::string& output);

class Driver {
 public:
  enum class Way : std::uint8_t {
    // With `-###`.
    print,
    // With `-v`, since only a real run shows what clang-linker-wrapper starts.
    run
  };

  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  virtual DriverAnswer answer(const Strings& arguments, Way way) = 0;
};

class CachedDriver : public Driver {
 public:
  // The folders are searched in order.
  CachedDriver(const Toolchain& toolchain, Strings cache_folders)
      : toolchain_(toolchain), cache_folders_(std::move(cache_folders)) {}

  DriverAnswer answer(const Strings& arguments, Way way) override;
  // Writes the answers into the folders that lack them, where it can.
  void remember() const;

 private:
  const Toolchain& toolchain_;
  Strings cache_folders_;
  // By path.
  std::map<std::string, std::string> unsaved_;
};

// The response and configuration files that `arguments` name by absolute paths, and those that they
// name in turn.
Strings argument_files(const Strings& arguments);

}  // namespace kgen
