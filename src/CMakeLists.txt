add_library(paceline_host_facts STATIC "${PROJECT_SOURCE_DIR}/harness/core/host.cpp")
target_include_directories(paceline_host_facts PUBLIC "${PROJECT_SOURCE_DIR}/harness")

# A folder includes and links only folders above it here.
paceline_folder(model fmt::fmt)
paceline_folder(stats paceline_model)
paceline_folder(process paceline_model Threads::Threads)
paceline_folder(patterns paceline_model ${PACELINE_RE2})
paceline_folder(formats paceline_stats nlohmann_json::nlohmann_json)
paceline_folder(drivers paceline_formats paceline_patterns paceline_process)
paceline_folder(measure paceline_drivers paceline_host_facts ${CMAKE_DL_LIBS})
paceline_folder(net paceline_formats paceline_process CURL::libcurl LibArchive::LibArchive OpenSSL::Crypto)
paceline_folder(hosts paceline_drivers paceline_net)
paceline_folder(store paceline_formats paceline_process SQLiteCpp)
paceline_folder(suite paceline_formats paceline_patterns paceline_process tomlplusplus::tomlplusplus ${PACELINE_YAML})
paceline_folder(build paceline_hosts paceline_suite paceline_store paceline_host_facts)
paceline_folder(analysis paceline_stats Boost::headers)
paceline_folder(report paceline_analysis paceline_formats)
paceline_folder(figures paceline_report paceline_process)
paceline_folder(pages paceline_figures)
paceline_folder(jobs paceline_build paceline_drivers paceline_hosts paceline_pages)
paceline_folder(cli paceline_jobs CLI11::CLI11)

# A keeper lends its stack to each program that it starts, and AddressSanitizer's marks would stay there.
if(PACELINE_SANITIZE)
  set_source_files_properties(process/keeper_process.cpp PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=address)
endif()

file(RELATIVE_PATH data_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/paceline")
target_compile_definitions(paceline_suite PRIVATE PACELINE_DATA_FROM_BIN="${data_from_bin}")

target_include_directories(paceline_pages PRIVATE "${PROJECT_BINARY_DIR}/web")

add_executable(paceline-worker measure/main.cpp)
target_link_libraries(paceline-worker PRIVATE paceline_measure)

add_executable(paceline cli/main.cpp)
target_link_libraries(paceline PRIVATE paceline_cli)
target_compile_definitions(paceline PRIVATE PACELINE_VERSION="${PROJECT_VERSION}")
add_dependencies(paceline paceline-worker paceline_descriptions)

set_target_properties(paceline paceline-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS paceline paceline-worker)
include("${PROJECT_SOURCE_DIR}/packaging/packaging.cmake")

# For another architecture, the worker is compiled on demand.
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/share/paceline/worker" SYMBOLIC)
install(DIRECTORY model stats process formats drivers measure
        DESTINATION "${CMAKE_INSTALL_DATADIR}/paceline/worker")
