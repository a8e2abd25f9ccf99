# The man page, the shells' completion, the manual, and CPack's .deb and tarball.

# kgen prints these itself, so it must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT kgen.1 kgen.bash _kgen kgen.fish
    COMMAND kgen man > kgen.1
    COMMAND kgen completion bash > kgen.bash
    COMMAND kgen completion zsh > _kgen
    COMMAND kgen completion fish > kgen.fish
    DEPENDS kgen
    COMMENT "Writing the man page and the shells' completion")
  add_custom_target(kgen_help ALL DEPENDS kgen.1)
  set(made ${CMAKE_CURRENT_BINARY_DIR})
  set(share ${CMAKE_INSTALL_DATADIR})
  install(FILES ${made}/kgen.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}/kgen.bash DESTINATION ${share}/bash-completion/completions RENAME kgen)
  install(FILES ${made}/kgen.fish DESTINATION ${share}/fish/vendor_completions.d)
  # Under /usr, Debian's zsh looks only in the second.
  install(FILES ${made}/_kgen DESTINATION ${share}/zsh/site-functions)
  install(FILES ${made}/_kgen DESTINATION ${share}/zsh/vendor-completions)
endif()

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/projects
  DESTINATION ${CMAKE_INSTALL_DOCDIR}
  USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE PATTERN build.ninja EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR "The kgen authors")
set(CPACK_PACKAGE_CONTACT "The kgen authors")
set(CPACK_PACKAGE_FILE_NAME kgen-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "kgen turns a YAML description of GPU kernels into a build.ninja that compiles,\nlinks and bundles them for each architecture.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ninja-build (>= 1.10)")
# Any LLVM or ROCm will do, and these are Debian's.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "clang-19, lld-19, llvm-19, clang-tools-19, libamdhip64-dev, rocm-device-libs")
if(NOT KGEN_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
