# rocThrust's examples, as CMake builds them in Release. rocPRIM is the installed one.
archs: [gfx90a]
imports: [sample.yaml]
defaults:
  language: hip
  std: c++17
  include_dirs: [.]
  flags: [-Wall, -Wextra]
  defines: [NDEBUG, USE_PROF_API=1, __HIP_PLATFORM_AMD__=1]
