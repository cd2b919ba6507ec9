include(worker/folders.cmake)

add_library(paceline_host_facts STATIC "${PROJECT_SOURCE_DIR}/harness/core/host.cpp")
target_include_directories(paceline_host_facts PUBLIC "${PROJECT_SOURCE_DIR}/harness")

# Each unit instantiates the same templates again, so small folders share one.
list(JOIN paceline_worker_folders " " worker_folders)
paceline_library(paceline_measuring "patterns ${worker_folders}"
                 HOT "model stats" "formats import kinds/*/driver")
target_link_libraries(paceline_measuring PUBLIC paceline_host_facts fmt::fmt
                      nlohmann_json::nlohmann_json Threads::Threads ${PACELINE_RE2} ${CMAKE_DL_LIBS})

paceline_library(paceline_commands "net remote suite" "toolchains projects" output/* request
                 "kinds kinds/*" pipeline/* "commands dropins/*" HOT "store analysis")
target_link_libraries(paceline_commands PUBLIC paceline_measuring Boost::headers CLI11::CLI11
                      CURL::libcurl LibArchive::LibArchive OpenSSL::Crypto SQLiteCpp
                      tomlplusplus::tomlplusplus ${PACELINE_YAML})

# A supervisor lends its stack to each program that it starts, and AddressSanitizer's marks would stay there.
if(PACELINE_SANITIZE)
  set_source_files_properties(process/supervisor_process.cpp PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=address)
endif()

file(RELATIVE_PATH data_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/paceline")
target_compile_definitions(paceline_commands PRIVATE PACELINE_DATA_FROM_BIN="${data_from_bin}")
target_include_directories(paceline_commands PRIVATE "${PROJECT_BINARY_DIR}/web")

# The linker keeps the first copy of a template that it meets, which should be an optimised one.
set(hot_objects $<TARGET_OBJECTS:paceline_measuring_hot>)
add_executable(paceline-worker worker/main.cpp ${hot_objects})
target_link_libraries(paceline-worker PRIVATE paceline_measuring)

add_executable(paceline main.cpp ${hot_objects} $<TARGET_OBJECTS:paceline_commands_hot>)
target_link_libraries(paceline PRIVATE paceline_commands)
target_compile_definitions(paceline PRIVATE PACELINE_VERSION="${PROJECT_VERSION}")
add_dependencies(paceline paceline-worker paceline_descriptions)

set_target_properties(paceline paceline-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS paceline paceline-worker)
include("${PROJECT_SOURCE_DIR}/packaging/packaging.cmake")

# For another architecture, the worker is compiled on demand.
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/share/paceline/worker" SYMBOLIC)
list(TRANSFORM paceline_worker_folders REPLACE "/.*" "" OUTPUT_VARIABLE shipped_folders)
install(DIRECTORY ${shipped_folders} DESTINATION "${CMAKE_INSTALL_DATADIR}/paceline/worker")
