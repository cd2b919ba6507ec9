target_sources(paceline_opencl PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cpp"
               "${CMAKE_CURRENT_LIST_DIR}/runtime.cpp" "${CMAKE_CURRENT_LIST_DIR}/source.cpp")
set_target_properties(paceline_opencl PROPERTIES UNITY_BUILD ON)
