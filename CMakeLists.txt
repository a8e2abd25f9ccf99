cmake_minimum_required(VERSION 3.22)
project(kgen VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Generates Ninja builds for AMDGPU kernel projects")

include(CMakeDependentOption)
option(KGEN_WERROR "Treat compiler warnings as errors" OFF)
# Ninja starts kgen for many steps, and loading shared libraries is most of a start.
cmake_dependent_option(KGEN_STATIC "Link kgen statically" ${PROJECT_IS_TOP_LEVEL}
  "NOT CMAKE_CXX_FLAGS MATCHES -fsanitize" OFF)
# A first build takes less than half the time, and a rebuild after an edit takes longer. No two
# files of a folder may define the same name, even in unnamed namespaces.
cmake_dependent_option(KGEN_UNITY "Compile each folder as one file" ON
  "NOT CMAKE_CXX_COMPILER_LAUNCHER" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 builds slower, runs no faster, and draws false warnings from GCC 12.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
find_package(yaml-cpp REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(KGEN_UTFCPP_FOLDER utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

if(KGEN_STATIC)
  foreach(name yaml-cpp xxhash elf z zstd)
    find_library(KGEN_ARCHIVE_${name} lib${name}.a)
    if(NOT KGEN_ARCHIVE_${name})
      message(FATAL_ERROR "A static kgen needs lib${name}.a. "
        "Configure with -DKGEN_STATIC=OFF to link the shared libraries.")
    endif()
    list(APPEND kgen_libraries ${KGEN_ARCHIVE_${name}})
  endforeach()
else()
  find_library(KGEN_XXHASH xxhash REQUIRED)
  find_library(KGEN_ELF elf REQUIRED)
  find_library(KGEN_ZSTD zstd REQUIRED)
  set(kgen_libraries yaml-cpp ${KGEN_XXHASH} ${KGEN_ELF} ${KGEN_ZSTD})
endif()

# A compiler cache would miss on every file that uses a precompiled header.
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
set(kgen_common_headers <algorithm> <array> <map> <optional> <set> <span> <string> <string_view>
  <unordered_map> <vector> <fmt/format.h>)

set(kgen_warnings -Wall -Wextra -Wconversion -Wno-missing-field-initializers
  $<$<BOOL:${KGEN_WERROR}>:-Werror>)
# GCC 12 reports overlapping copies in `"text" + std::string()` that are not there, and reads of an
# empty std::optional behind the test that rules them out.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND kgen_warnings -Wno-restrict -Wno-maybe-uninitialized)
endif()

# One library for each folder. A file may include only from its own folder and those before it.
set(kgen_layers
  rules/base rules/amdgpu rules/toolchain rules/tools rules/llvm_build
  generator/yaml generator/embed generator/build_dir generator/deps generator/project
  generator/graph generator/ninja generator/exec generator/pch generator/partition generator/cache
  generator/ci generator/plan generator/actions generator/report generator/adopt generator/cli)
set(below fmt::fmt-header-only nlohmann_json::nlohmann_json CLI11::CLI11 ${kgen_libraries})
foreach(folder IN LISTS kgen_layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/generator/cli/(main|operator_new)\\.cpp$")
  if(NOT sources)
    continue()
  endif()
  get_filename_component(name ${folder} NAME)
  add_library(kgen_${name} STATIC ${sources})
  set_target_properties(kgen_${name} PROPERTIES UNITY_BUILD ${KGEN_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(kgen_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_definitions(kgen_${name} PRIVATE KGEN_VERSION="${PROJECT_VERSION}")
  target_compile_options(kgen_${name} PRIVATE ${kgen_warnings})
  target_link_libraries(kgen_${name} PUBLIC ${below})
  if(name STREQUAL base)
    target_precompile_headers(kgen_base PRIVATE ${kgen_common_headers})
  else()
    target_precompile_headers(kgen_${name} REUSE_FROM kgen_base)
  endif()
  set(below kgen_${name})
endforeach()
target_include_directories(kgen_yaml SYSTEM PRIVATE ${KGEN_UTFCPP_FOLDER})
add_library(kgen_core ALIAS kgen_cli)

add_executable(kgen generator/cli/main.cpp)
# The sanitizers bring their own.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_sources(kgen PRIVATE generator/cli/operator_new.cpp)
endif()
target_link_libraries(kgen PRIVATE kgen_core)
target_compile_options(kgen PRIVATE ${kgen_warnings})
target_link_options(kgen PRIVATE $<$<BOOL:${KGEN_STATIC}>:-static>)
install(TARGETS kgen)
add_subdirectory(generator/packaging/cmake)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(generator/packaging)
  option(BUILD_TESTING "Build the tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    add_dependencies(e2e_tests kgen_help)
  endif()
endif()
