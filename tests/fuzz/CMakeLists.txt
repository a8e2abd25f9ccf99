# Built only on request; `run` does that, with the flags that it needs.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(fuzz_manifest EXCLUDE_FROM_ALL
    fuzz_manifest.cpp mutator.cpp ../support/dry_run.cpp)
  target_link_libraries(fuzz_manifest PRIVATE kgen_core)
  target_compile_definitions(fuzz_manifest PRIVATE
    KGEN_EXAMPLES="${PROJECT_SOURCE_DIR}/projects"
    KGEN_SANDBOX="${CMAKE_CURRENT_BINARY_DIR}/sandbox")
  target_link_options(fuzz_manifest PRIVATE -fsanitize=fuzzer)
endif()
