find_package(GTest REQUIRED)
include(GoogleTest)

foreach(folder model stats process formats drivers measure net store suite build analysis report)
  paceline_test_folder(${folder} paceline_${folder})
endforeach()

# These run the built program.
paceline_test_folder(commands paceline_store)
add_dependencies(commands_tests paceline)
target_compile_definitions(commands_tests PRIVATE PACELINE_PROGRAM="$<TARGET_FILE:paceline>"
                           PACELINE_SHARED_BUILDS="${CMAKE_CURRENT_BINARY_DIR}/shared-builds")
