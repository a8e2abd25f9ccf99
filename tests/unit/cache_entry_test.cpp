#include "generator/cache/cache_entry.h"

#include <doctest/doctest.h>

#include <random>

namespace kgen {
namespace {

CacheEntry sample() {
  return {.recipe = 7,
          .inputs = {{.reads = {{"../k.hip", 0, 1}},
                      .search = {{"..", "../include"}, {"tbb/tbb.h"}, {".."}},
                      .found = {{"../include/k.hip"}}},
                     {.is_toolchain = true, .reads = {{"/usr/include/stdio.h", 2, 3, true}}}},
          .assembler_files = {"blob.bin"},
          .messages = "warning: one\nwarning: two\n",
          .output = "head PART tail",
          .parts = {"PART", "elsewhere", ""}};
}

TEST_CASE("a cache entry comes back whole, and holds a part of its output only once") {
  const std::string packed = sample().pack();
  const CacheEntry entry = CacheEntry::unpack(packed).value_or(CacheEntry());
  CHECK(entry.pack() == packed);
  CHECK(entry.inputs == sample().inputs);
  CHECK(entry.output == sample().output);
  CHECK(entry.parts == sample().parts);
  CHECK(packed.find("PART") == packed.rfind("PART"));
}

TEST_CASE("a cache entry that is cut short, or names a path of two lines, is none") {
  const std::string packed = sample().pack();
  for (size_t size = 0; size < packed.size(); ++size) {
    CHECK(!CacheEntry::unpack(std::string_view(packed).substr(0, size)));
  }
  CacheEntry entry = sample();
  entry.inputs[0].reads[0].path = "k.hip\nT../k.hip";
  CHECK(!CacheEntry::unpack(entry.pack()));
}

TEST_CASE("a damaged cache entry points at nothing outside itself") {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string packed = sample().pack();
    packed[random() % packed.size()] = static_cast<char>(random());
    const CacheEntry entry = CacheEntry::unpack(packed).value_or(CacheEntry());
    for (const std::string_view part : entry.parts) CHECK(contains(packed, part));
  }
}

}  // namespace
}  // namespace kgen
