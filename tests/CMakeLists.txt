find_package(GTest REQUIRED)
include(GoogleTest)

foreach(folder model stats process formats drivers measure store suite build analysis report)
  paceline_test_folder(${folder} paceline_${folder})
endforeach()
