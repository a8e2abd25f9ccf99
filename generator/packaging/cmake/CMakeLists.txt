# Offers kgen_add_project: at once to a build that holds kgen's source, and as an installed package.
add_executable(kgen::kgen ALIAS kgen)
include(${CMAKE_CURRENT_LIST_DIR}/kgenAddProject.cmake)

# kgen acts as Ninja when it is called by this name.
file(CREATE_LINK kgen ${PROJECT_BINARY_DIR}/kgen-ninja SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/kgen-ninja TYPE BIN)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/kgen)
configure_package_config_file(kgenConfig.cmake.in kgenConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_BINDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(kgenConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES
  ${CMAKE_CURRENT_BINARY_DIR}/kgenConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/kgenConfigVersion.cmake
  kgenAddProject.cmake
  DESTINATION ${package_dir})
