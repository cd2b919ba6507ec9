# How a folder of src/ or tests/ becomes a target.

find_program(PACELINE_CCACHE ccache)
if(PACELINE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without this setting, ccache stores nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros
      "${PACELINE_CCACHE}")
endif()

# Precompiled headers hide a missing #include, as the unity build does. clang's hold the dates of
# their sources, which ccache does not restore.
if(NOT PACELINE_UNITY OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

function(paceline_own_code target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  # g++ 12 sees overlapping copies in "text" + std::string, and unset strings in nested braces.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
  # clang 19 reports what libstdc++ 12's own stable_sort calls. g++ still reports our deprecated calls.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
  # In KiB. g++ otherwise spends a tenth of its time on a large unit collecting garbage.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
  if(PACELINE_SANITIZE)
    set(checks -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${checks} -g1 -D_GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC ${checks})
  endif()
  if(PACELINE_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${PACELINE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# Adds the sources in these folders, apart from main.cpp and those that a unit has already. Each
# argument is one unit of the unity build: folders or wildcards, with blanks between them.
function(paceline_add_units target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(unit IN LISTS ARGN)
    separate_arguments(patterns UNIX_COMMAND "${unit}")
    list(TRANSFORM patterns APPEND "/*.cpp")
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    string(REGEX MATCH "^[a-z]+" name "${unit}")
    foreach(source IN LISTS sources)
      get_source_file_property(earlier_unit "${source}" UNITY_GROUP)
      if(NOT earlier_unit)
        target_sources(${target} PRIVATE "${source}")
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${name})
      endif()
    endforeach()
  endforeach()
endfunction()

# A library of these units. Those after HOT loop over whole files or histories, so they are fully
# optimised. They get their sources first, and their objects are also the target <target>_hot.
# The others get -Og, with which g++ takes half as long, and no longer than with -O0.
function(paceline_library target)
  cmake_parse_arguments(PARSE_ARGV 1 units "" "" HOT)
  add_library(${target}_hot OBJECT)
  paceline_own_code(${target}_hot)
  paceline_add_units(${target}_hot ${units_HOT})
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
    set_property(TARGET ${target}_hot PROPERTY ${property} $<TARGET_PROPERTY:${target},${property}>)
  endforeach()

  add_library(${target} STATIC $<TARGET_OBJECTS:${target}_hot>)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  paceline_own_code(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
  paceline_add_units(${target} ${units_UNPARSED_ARGUMENTS})
endfunction()

# The executable <folder>_tests, from every source of the folder but main.cpp.
function(paceline_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${folder}_tests PRIVATE PACELINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock_main fmt::fmt ${ARGN})
  paceline_own_code(${folder}_tests)
  target_precompile_headers(${folder}_tests REUSE_FROM paceline_test_headers)
  gtest_discover_tests(${folder}_tests TEST_PREFIX "${folder}." DISCOVERY_MODE PRE_TEST
                       NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()
