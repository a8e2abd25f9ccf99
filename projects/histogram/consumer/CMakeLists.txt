# Needs neither kgen nor a HIP compiler: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(histogram_consumer C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(histogram REQUIRED IMPORTED_TARGET histogram>=1.2)

add_executable(info info.c)
target_link_libraries(info PRIVATE PkgConfig::histogram)
