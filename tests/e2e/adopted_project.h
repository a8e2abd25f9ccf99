// A project of another generator in a temporary folder, whose build in `out/` kgen adopts.
#pragma once

#include "tests/support/workspace.h"

namespace kgen::test {

class AdoptedProject : public Workspace {
 public:
  // Without HIP's headers and libraries a compile takes a twentieth of the time.
  static constexpr const char* bare_hip = "-nogpuinc -nogpulib";

  AdoptedProject() {
    write("launch.h", R"(struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
)");
  }

  static std::string kgen_ninja() { return binary_dir() + "/kgen-ninja"; }
  static std::string compiler() { return stock().tool("clang++"); }

  // The kernel NAME_kernel stores `value`, and the host's function NAME returns it.
  void write_source(const std::string& file, const std::string& name, const std::string& value,
                    const std::string& opening = {}) const {
    write(file, "#include \"" + path("launch.h") + "\"\n" + opening +
                    hip_kernel(name + "_kernel", value) + "int " + name + "() { return " + value +
                    "; }\n");
  }

  std::string adopt(const Strings& arguments = {}) const {
    Strings command{kgen_program(), "adopt", "out"};
    append(command, arguments);
    return must(command);
  }

  Strings build_adopted(const Strings& goals = {}) const {
    Strings arguments{"-f", "kgen.ninja"};
    append(arguments, goals);
    return build(arguments);
  }

  int status_of_app() const { return run({"out/app"}).status; }

  std::string device_code(const std::string& object, const std::string& arch = "gfx90a") const {
    return section(unbundle(object, arch), ".text");
  }
};

}  // namespace kgen::test
