# hipCUB's examples, as CMake builds them in Release. rocPRIM is the installed one.
archs: [gfx90a]
imports: [sample.yaml]
defaults:
  language: hip
  std: c++17
  include_dirs: [hipcub/include]
  defines: [NDEBUG, USE_PROF_API=1, __HIP_PLATFORM_AMD__=1]
targets:
  version_header:
    kind: command
    run: [cp, /usr/include/hipcub/hipcub_version.hpp, $(build_dir)/include/hipcub/]
    inputs: [/usr/include/hipcub/hipcub_version.hpp]
    outputs: [include/hipcub/hipcub_version.hpp]
