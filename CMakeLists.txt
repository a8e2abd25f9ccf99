cmake_minimum_required(VERSION 3.21)
project(kgen VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Generates Ninja builds for AMDGPU kernel projects")

option(KGEN_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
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
find_library(KGEN_XXHASH xxhash REQUIRED)

file(GLOB_RECURSE kgen_sources CONFIGURE_DEPENDS rules/*.cpp generator/*.cpp)
list(FILTER kgen_sources EXCLUDE REGEX "/generator/cli/main\\.cpp$")
add_library(kgen_core STATIC ${kgen_sources})
target_include_directories(kgen_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(kgen_core PRIVATE KGEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kgen_core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE yaml-cpp CLI11::CLI11 ${KGEN_XXHASH})
set(kgen_warnings -Wall -Wextra -Wconversion -Wno-missing-field-initializers
  $<$<BOOL:${KGEN_WERROR}>:-Werror>)
target_compile_options(kgen_core PRIVATE ${kgen_warnings})

add_executable(kgen generator/cli/main.cpp)
target_link_libraries(kgen PRIVATE kgen_core)
target_compile_options(kgen PRIVATE ${kgen_warnings})
install(TARGETS kgen)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
