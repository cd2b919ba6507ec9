# The harness and the suites are installed as source, and compiled on demand. So that `paceline list`
# needs no compiler, each suite file is built once here, to say what it holds.

include(harness/harness.cmake)
paceline_add_backend(serial)

# A description needs no speed, but the tests time programs that link this core.
if(NOT PACELINE_TESTS)
  get_target_property(core_sources paceline_core SOURCES)
  set_property(SOURCE ${core_sources} PROPERTY COMPILE_OPTIONS)
  target_compile_options(paceline_core PRIVATE -Og)
  target_compile_options(paceline_serial PRIVATE -Og)
endif()

set(data "${PROJECT_BINARY_DIR}/share/paceline")
file(MAKE_DIRECTORY "${data}/descriptions")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/harness" "${data}/harness" SYMBOLIC)
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/suites" "${data}/suites" SYMBOLIC)

file(GLOB suite_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/suites" "suites/*/*.cpp")
list(FILTER suite_files EXCLUDE REGEX "\\..*\\.") # variants: NAME.BACKEND.VARIANT.cpp
set(descriptions)
foreach(file IN LISTS suite_files)
  string(MAKE_C_IDENTIFIER "describe_${file}" describer)
  add_executable(${describer} "suites/${file}")
  target_link_libraries(${describer} PRIVATE paceline_serial)
  target_compile_options(${describer} PRIVATE -O0)
  set_target_properties(${describer} PROPERTIES RUNTIME_OUTPUT_DIRECTORY describers)
  if(first_describer)
    target_precompile_headers(${describer} REUSE_FROM ${first_describer})
  else()
    set(first_describer ${describer})
    target_precompile_headers(${describer} PRIVATE <cmath> <paceline/paceline.hpp>)
  endif()

  set(description "${data}/descriptions/${file}.json")
  cmake_path(GET description PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${description}" COMMAND ${describer} describe > "${description}"
                     DEPENDS ${describer} VERBATIM)
  list(APPEND descriptions "${description}")
endforeach()
add_custom_target(paceline_descriptions DEPENDS ${descriptions})

install(DIRECTORY harness suites schemas "${data}/descriptions"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/paceline")
install(DIRECTORY docs examples DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}")
