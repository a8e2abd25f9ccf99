// Occupancy agrees with the figure that clang prints in its assembly.
#include "rules/occupancy.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <set>

#include "tests/support/device_code.h"

using namespace kgen;
using namespace kgen::test;

namespace {

// Kernels that are short of VGPRs, of SGPRs, of LDS, and of room for whole workgroups.
std::string bound_kernels() {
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
    for (const int lds : {4096, 13000, 20480, 65536}) {
      add(workgroup, fmt::format("volatile local char lds[{}]; lds[0] = 1;", lds));
    }
  }
  return source;
}

void check_against_clang(const TestToolchain& toolchain, const std::string& chip,
                         Strings flags = {}) {
  INFO(toolchain.name, " ", chip, " ", join(flags, " "));
  const Folder folder;
  folder.write("k.cl", bound_kernels());
  append(flags, {"-mcode-object-version=6", "k.cl"});
  Strings to_assembly = flags;
  to_assembly.emplace_back("-S");
  flags.emplace_back("-c");

  constexpr std::string_view label = "; Occupancy: ";
  std::vector<long long> printed;
  for (const std::string& line :
       split(compile_device_code(folder, chip, to_assembly, "k.s", toolchain), "\n")) {
    // Only a kernel has this line.
    if (line.starts_with(label)) {
      printed.push_back(parse_integer(line.substr(label.size())).value());
    }
  }
  const CodeObject object =
      read_code_object(compile_device_code(folder, chip, flags, "k.o", toolchain));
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
  for (const char* chip : {"gfx906", "gfx90a", "gfx950", "gfx1010", "gfx1100", "gfx12-generic"}) {
    check_against_clang(current(), chip);
  }
  check_against_clang(current(), "gfx1100", {"-mwavefrontsize64", "-mcumode"});
  check_against_clang(stock(), "gfx1030");
}

TEST_CASE("occupancy is unknown without a table or without the kernel's shape") {
  const Kernel kernel{.vgprs = 8, .wavefront_size = 64, .max_workgroup_size = 256};
  CHECK(occupancy_of(kernel, "gfx90a").value() == 8);
  CHECK_FALSE(occupancy_of(kernel, "gfx9999"));
  CHECK_FALSE(occupancy_of(Kernel{}, "gfx90a"));
}
