find_package(doctest REQUIRED)

set(KGEN_TEST_SDK "/opt/kgen-sdk" CACHE PATH "The SDK that `./setup test` assembles")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC support/main/main.cpp ${support_sources})
target_link_libraries(test_support PUBLIC kgen_core doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/places.cpp PROPERTIES COMPILE_DEFINITIONS
  "KGEN_PROGRAM=\"$<TARGET_FILE:kgen>\";KGEN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";KGEN_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";KGEN_TEST_SDK=\"${KGEN_TEST_SDK}\"")
# Tests wait for the tools that they run, so optimising them would only lengthen the build.
target_compile_options(test_support PUBLIC -O0)
target_precompile_headers(test_support PRIVATE ${kgen_common_headers} <doctest/doctest.h>)
set_source_files_properties(support/main/main.cpp support/places.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON)

# These cases need programs from conda-forge, and run only among the `conda` tests below.
set(conda_actionlint "actionlint accepts*")
set(conda_old_sccache "an sccache that takes no preprocessed source*")
set(test_properties
  ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache
  FAIL_REGULAR_EXPRESSION "test cases: +0 ")

# One program for each folder, and one CTest test for each of its *_test.cpp files.
foreach(suite unit e2e)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE test_support)
  target_precompile_headers(${suite}_tests REUSE_FROM test_support)
  add_dependencies(${suite}_tests kgen)
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source IN LISTS sources)
    get_filename_component(stem ${source} NAME_WE)
    string(REGEX REPLACE "_test$" "" name ${stem})
    add_test(NAME ${suite}.${name} COMMAND ${suite}_tests "--source-file=*/${stem}.cpp"
      "--test-case-exclude=${conda_actionlint},${conda_old_sccache}")
    set_tests_properties(${suite}.${name} PROPERTIES LABELS ${suite} ${test_properties})
  endforeach()
endforeach()

function(add_conda_test name case)
  add_test(NAME conda.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-conda-tools
    $<TARGET_FILE:e2e_tests> "--test-case=${case}")
  set_tests_properties(conda.${name} PROPERTIES LABELS conda SKIP_RETURN_CODE 77 ${test_properties})
endfunction()
add_conda_test(actionlint "${conda_actionlint}")
add_conda_test(old_sccache "${conda_old_sccache}")
# These also run above, on the installed Ninja.
add_conda_test(other_ninjas_old_mtimes "files that arrive with the mtimes*")
add_conda_test(other_ninjas_touch "a touch* run no compiler")
add_conda_test(other_ninjas_cached_edits "random edits through a shared cache*")
add_conda_test(other_ninjas_cached_subninja "a subninja is looked up on every Ninja*")
add_conda_test(other_ninjas_shared_parent "projects with the same names share a parent*")
add_conda_test(other_ninjas_parent_default "the parent keeps its default*")
add_conda_test(other_ninjas_order "the costliest compile starts first*")
add_conda_test(other_ninjas_parent_pool "a pool of 2 holds under a parent*")

add_library(stand_in_runtime STATIC field/stand_in_runtime.cpp)
target_compile_options(stand_in_runtime PRIVATE -O0)
add_dependencies(e2e_tests stand_in_runtime)

add_test(NAME includes
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-includes ${PROJECT_SOURCE_DIR} ${kgen_layers})

add_test(NAME hazards COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hazards/run
  --kgen $<TARGET_FILE:kgen> --sdk ${KGEN_TEST_SDK} --count 40 -j 1)
set_tests_properties(hazards PROPERTIES
  ENVIRONMENT "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test-cache;PYTHONDONTWRITEBYTECODE=1")

# These take a third of the time, so `./setup test` leaves them to `.ci/run`.
set_tests_properties(e2e.cmake_fetch e2e.flag_table e2e.shortcut_flags hazards PROPERTIES LABELS long)

add_subdirectory(fuzz)
