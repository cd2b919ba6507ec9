# What is installed beside the programs and their data, and the packages that CPack makes of it all.

set(packaging "${CMAKE_CURRENT_LIST_DIR}")
foreach(link sneaker unibench)
  file(CREATE_LINK paceline "${PROJECT_BINARY_DIR}/${link}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${link}" TYPE BIN)
endforeach()

set(man_page "${PROJECT_BINARY_DIR}/paceline.1")
add_custom_command(TARGET paceline POST_BUILD VERBATIM
                   COMMAND "${packaging}/make-man-page" "$<TARGET_FILE:paceline>" "${man_page}")
install(FILES "${man_page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${packaging}/paceline.bash" RENAME paceline
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
# Debian's zsh looks in the one under /usr, and every zsh in the other under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES "${packaging}/_paceline" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/${folder}")
endforeach()

include(CMakePackageConfigHelpers)
set(version_file "${PROJECT_BINARY_DIR}/paceline-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES "${packaging}/paceline-config.cmake" "${version_file}"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/paceline/cmake")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The paceline project")
set(CPACK_PACKAGE_DESCRIPTION
    "paceline builds a benchmark for every back end, checks its answer, times it,\nand says with a known error rate whether a change made it slower.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12), cmake (>= 3.25), ninja-build, git")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "gnuplot-nox, libbenchmark-dev, libhwy-dev, libopenblas-dev, ocl-icd-libopencl1, opencl-c-headers")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "adb, ccache, libfmt-dev, nlohmann-json3-dev, openssh-client, pocl-opencl-icd")
include(CPack)
