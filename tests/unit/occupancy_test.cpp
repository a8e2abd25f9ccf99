// Occupancy agrees with the figure that clang gives in its remarks.
#include "rules/amdgpu/occupancy.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <set>

#include "tests/support/folder.h"
#include "tests/support/places.h"

using namespace kgen;
using namespace kgen::test;

namespace {

// Kernels that are short of VGPRs, of SGPRs, of LDS, and of room for whole workgroups.
std::string bound_kernels(int lds_granule) {
  std::string source;
  int count = 0;
  const auto add = [&](int workgroup, const std::string& body) {
    source +=
        fmt::format("__attribute__((reqd_work_group_size({}, 1, 1))) kernel void k{}() {{ {} }}\n",
                    workgroup, count++, body);
  };
  const auto use = [](char file, int number) {
    return fmt::format(R"(__asm volatile("" ::: "{}{}");)", file, number - 1);
  };
  for (const int vgprs : {24, 25, 49, 64, 65, 96, 97, 129, 200, 256}) add(256, use('v', vgprs));
  for (const int sgprs : {70, 80, 84, 90, 98}) add(256, use('s', sgprs));
  for (const int workgroup : {32, 64, 192, 256, 768, 1024}) {
    add(workgroup, "");
    for (const int lds : {4096, 13000, 20480, 21800, 23400, 32700, 54600, 65536}) {
      const int rounded = (lds + lds_granule - 1) / lds_granule * lds_granule;
      add(workgroup, fmt::format("volatile local char lds[{}]; lds[0] = 1;", rounded));
    }
  }
  return source;
}

// Compiles the kernels into k.o, and returns the occupancy of each.
std::vector<long long> remarked_occupancy(const Folder& folder, const Strings& clang,
                                          int lds_granule) {
  folder.write("k.cl", bound_kernels(lds_granule));
  constexpr std::string_view label = "Occupancy [waves/SIMD]: ";
  std::vector<long long> figures;
  for (const std::string& line : split(folder.must(clang), "\n")) {
    const size_t start = line.find(label);
    if (start == std::string::npos) continue;
    figures.push_back(parse_integer(split(line.substr(start + label.size()), " ").at(0)).value());
  }
  return figures;
}

// `lds_granule` is the unit of GRANULATED_LDS_SIZE in AMDGPUUsage. LLVM rounds to it from version
// 23, so an older one is asked about kernels that declare the rounded size.
void check_against_clang(const TestToolchain& toolchain, const std::string& chip, int lds_granule,
                         const Strings& flags = {}) {
  INFO(toolchain.name, " ", chip, " ", join(flags, " "));
  const Folder folder;
  Strings clang = split(
      "--target=amdgcn-amd-amdhsa -nogpulib -O2 -mcode-object-version=6 -c k.cl -o k.o "
      "-Rpass-analysis=kernel-resource-usage -mcpu=" +
          chip,
      " ");
  clang.insert(clang.begin(), toolchain.tool("clang"));
  append(clang, flags);
  const std::vector<long long> printed = remarked_occupancy(folder, clang, lds_granule);
  // Otherwise these kernels could not show a lack of rounding.
  CHECK(remarked_occupancy(folder, clang, 1) != printed);

  const CodeObject object = read_code_object(folder.read("k.o"));
  REQUIRE(object.kernels.size() == printed.size());
  CHECK(std::set(printed.begin(), printed.end()).size() > 4);
  for (size_t index = 0; index < printed.size(); ++index) {
    const Kernel& kernel = object.kernels[index];
    INFO("VGPRs ", kernel.vgprs, ", SGPRs ", kernel.sgprs, ", LDS ", kernel.lds, ", workgroup ",
         kernel.max_workgroup_size);
    CHECK(occupancy_of(kernel, chip).value() == printed[index]);
  }
}

}  // namespace

TEST_CASE("occupancy is what clang prints") {
  for (const char* chip : {"gfx906", "gfx90a", "gfx1010", "gfx1100", "gfx12-generic"}) {
    check_against_clang(current(), chip, 512);
  }
  check_against_clang(current(), "gfx950", 1280);
  check_against_clang(current(), "gfx1250", 2048);
  check_against_clang(current(), "gfx1100", 512, {"-mwavefrontsize64", "-mcumode"});
  check_against_clang(stock(), "gfx1030", 512);
}

TEST_CASE("occupancy is unknown without a table or without the kernel's shape") {
  const Kernel kernel{.vgprs = 8, .wavefront_size = 64, .max_workgroup_size = 256};
  CHECK(occupancy_of(kernel, "gfx90a").value() == 8);
  CHECK_FALSE(occupancy_of(kernel, "gfx9999"));
  CHECK_FALSE(occupancy_of(Kernel{}, "gfx90a"));
}
