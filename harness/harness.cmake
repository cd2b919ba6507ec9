# The libraries that benchmark programs link. paceline's own build includes this file, and so do the
# projects that it writes into a workdir. Both compile C++20.
include_guard(GLOBAL)

# What all back ends share. It is built once for a compiler, and must see NaN whatever the flags.
function(paceline_add_core)
  set(harness "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  file(GLOB sources CONFIGURE_DEPENDS "${harness}/core/*.cpp" "${harness}/arrays/*.cpp"
       "${harness}/check/*.cpp" "${harness}/tolerance/*.cpp" "${harness}/meters/*.cpp")
  add_library(paceline_core STATIC ${sources})
  target_compile_options(paceline_core PRIVATE -O1 -fno-fast-math -fno-finite-math-only -fno-lto)
  target_include_directories(paceline_core PUBLIC "${harness}/include" PRIVATE "${harness}")
  target_link_libraries(paceline_core PUBLIC -pthread ${CMAKE_DL_LIBS})
  set_target_properties(paceline_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # These loop over whole arrays. The rest is quicker to compile than to run.
  set_source_files_properties("${harness}/arrays/words.cpp" "${harness}/arrays/draw.cpp"
                              "${harness}/tolerance/compare.cpp" PROPERTIES COMPILE_OPTIONS -O3)
endfunction()

# The library paceline_<backend>: link it, and a benchmark's source is a program.
function(paceline_add_backend backend)
  if(TARGET paceline_${backend})
    return()
  endif()
  if(NOT TARGET paceline_core)
    paceline_add_core()
  endif()
  set(harness "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_library(paceline_${backend} OBJECT)
  target_include_directories(paceline_${backend} PUBLIC "${harness}/backends/${backend}"
                             PRIVATE "${harness}")
  target_link_libraries(paceline_${backend} PUBLIC paceline_core)
  target_sources(paceline_${backend} INTERFACE
                 "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:paceline_${backend}>>")
  include("${harness}/backends/${backend}/backend.cmake")
endfunction()
