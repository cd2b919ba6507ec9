# Puts the page's files from web/, and Chart.js, into the header web_files.hpp.

find_file(PACELINE_CHART_JS chart.min.js REQUIRED NO_CACHE
          PATHS "${PROJECT_SOURCE_DIR}/node_modules/chart.js/dist"
          PATH_SUFFIXES ../share/javascript/chart.js ../lib/node_modules/chart.js/dist)

set(web_header "// Made by cmake/web.cmake.\n#pragma once\n\nnamespace paceline::web_files {\n")

# The modules become one, so their imports go.
function(paceline_embed name)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" content)
    if(name STREQUAL "script")
      string(REGEX REPLACE "\nimport [^;]*;" "" content "${content}")
    endif()
    string(APPEND text "${content}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(web_header "${web_header}inline constexpr const char* ${name} = R\"web(${text})web\";\n" PARENT_SCOPE)
endfunction()

set(modules elements filter timeline marks charts tables main)
list(TRANSFORM modules REPLACE ".+" "${PROJECT_SOURCE_DIR}/web/\\0.js")
paceline_embed(script ${modules})
paceline_embed(page "${PROJECT_SOURCE_DIR}/web/page.html")
paceline_embed(style "${PROJECT_SOURCE_DIR}/web/page.css")
paceline_embed(chart_library "${PACELINE_CHART_JS}")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/web/web_files.hpp" CONTENT "@web_header@}\n" @ONLY)
