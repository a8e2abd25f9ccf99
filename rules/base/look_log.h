// What a thread has asked of the disk, and what it was told. The functions of files.h and paths.h
// write here, so the code that calls them keeps no list of what its result depends on.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "rules/base/hash.h"

namespace kgen {

// Each but the last is named after the function that asks it.
enum class Question : std::uint8_t {
  status_of,
  stamp_of,
  read_file,
  read_start,
  list_folder,
  real_path,
  absolute_path,
  glob
};

class LookLog {
 public:
  // Sends this thread's looks to `log`, or nowhere, for as long as it lives.
  class Scope {
   public:
    explicit Scope(LookLog* log) : outer_(std::exchange(current_, log)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { current_ = outer_; }

   private:
    LookLog* outer_;
  };

  // The first answer to each question.
  std::map<std::pair<Question, std::string>, Hash> answers;

  // `answer` is called only when a log is open.
  static void note(Question question, const std::string& path, const auto& answer) {
    if (current_ != nullptr) current_->answers.try_emplace({question, path}, answer());
  }

  static void forget_inside(const std::string& folder) {
    if (current_ == nullptr) return;
    std::erase_if(current_->answers,
                  [&](const auto& look) { return look.first.second.starts_with(folder); });
  }

 private:
  static inline thread_local LookLog* current_ = nullptr;
};

}  // namespace kgen
