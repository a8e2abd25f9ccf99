// An open file or pipe that closes itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kgen {

class Descriptor {
 public:
  // Takes the result of `open` or the like, which may be -1.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

  // On failure, these leave the cause in errno.
  std::optional<std::string> read_all() const;
  bool write_all(std::string_view bytes) const;
  // Whether exactly `bytes` are left to read.
  bool holds(std::string_view bytes) const;

 private:
  int number_;
};

}  // namespace kgen
