// What each header of an opening adds to the time of parsing it, from the size of all that it
// includes for the first time.
#pragma once

#include "generator/pch/leading_includes.h"

namespace kgen {

class ParseCosts {
 public:
  explicit ParseCosts(IncludeScanner& scanner) : scanner_(scanner) {}

  // Starts an opening, in which nothing is parsed yet.
  void start(const SearchPath& path);
  int add(const std::string& header);

 private:
  struct Header {
    double cost = 0;
    std::vector<Header*> includes;
    // The number of the last opening that has parsed it.
    size_t opening = 0;
  };

  struct Search {
    SearchPath path;
    Hash hash = 0;
  };

  Header& header_named(const std::string& name, const Search& search);

  IncludeScanner& scanner_;
  std::unordered_map<Hash, Header> headers_;
  // A library's headers are taken to include none of the project's, so all openings share them.
  Search project_;
  Search libraries_;
  size_t opening_ = 0;
};

}  // namespace kgen
