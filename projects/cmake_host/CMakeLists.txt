# A host program that carries its kernels. kgen is an installed package, or is fetched and built
# here when KGEN_REPOSITORY is a git URL.
cmake_minimum_required(VERSION 3.22)
project(cmake_host LANGUAGES C)

if(KGEN_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(kgen GIT_REPOSITORY "${KGEN_REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(kgen)
else()
  find_package(kgen 0.1 REQUIRED)
endif()

# Only a fetched kgen needs OUTPUTS: it does not exist yet, so it cannot be asked.
kgen_add_project(gpu OUTPUTS kernels.c kernels.h)

add_executable(pick_kernel pick_kernel.c)
target_link_libraries(pick_kernel PRIVATE gpu::kernels)
