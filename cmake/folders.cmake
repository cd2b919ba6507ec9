# How a folder of src/ or tests/ becomes a target.

find_program(PACELINE_CCACHE ccache)
if(PACELINE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${PACELINE_CCACHE}")
endif()

function(paceline_own_code target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
  # g++ 12 sees overlapping copies in "text" + std::string, and unset strings in nested braces.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
  # clang 19 reports what libstdc++ 12's own stable_sort calls. g++ still reports our deprecated calls.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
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

# A library of every source but main.cpp in these folders. Each argument is one unit of the unity
# build: a folder, or several with blanks between them. They may have wildcards.
function(paceline_library target)
  add_library(${target} STATIC)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/src")
  paceline_own_code(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(unit IN LISTS ARGN)
    separate_arguments(patterns UNIX_COMMAND "${unit}")
    list(TRANSFORM patterns APPEND "/*.cpp")
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    target_sources(${target} PRIVATE ${sources})
    string(REGEX MATCH "^[a-z]+" name "${unit}")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()

# The executable <folder>_tests, from every source of the folder but main.cpp.
function(paceline_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_executable(${folder}_tests ${sources})
  target_include_directories(${folder}_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${folder}_tests PRIVATE PACELINE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock_main ${ARGN})
  paceline_own_code(${folder}_tests)
  gtest_discover_tests(${folder}_tests TEST_PREFIX "${folder}." DISCOVERY_MODE PRE_TEST
                       NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()
