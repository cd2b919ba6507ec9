# The project's compiler is a SYCL compiler, and PACELINE_SYCL_ROOT its root.
target_sources(paceline_sycl PRIVATE "${CMAKE_CURRENT_LIST_DIR}/device.cpp")
target_compile_options(paceline_sycl PUBLIC -fsycl -fno-sycl-id-queries-fit-in-int)

# An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH, where another compiler's runtime may be.
target_link_options(paceline_sycl PUBLIC -fsycl LINKER:--disable-new-dtags
                    "LINKER:-rpath,${PACELINE_SYCL_ROOT}/lib")
