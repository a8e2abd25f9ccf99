# rocPRIM's tests, as CMake builds them in Release.
archs: [gfx90a]
imports: [sample.yaml]
defaults:
  language: hip
  std: c++17
  include_dirs: [rocprim/include]
  flags: [-isystem, test]
  defines: [NDEBUG, USE_PROF_API=1, __HIP_PLATFORM_AMD__=1, GTEST_HAS_PTHREAD=1]
targets:
  version_header:
    kind: command
    run: [cp, /usr/include/rocprim/rocprim_version.hpp, $(build_dir)/include/rocprim/]
    inputs: [/usr/include/rocprim/rocprim_version.hpp]
    outputs: [include/rocprim/rocprim_version.hpp]
