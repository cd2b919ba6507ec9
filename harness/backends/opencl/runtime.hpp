// The OpenCL library, loaded at run time, and the queue that this process works on.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>

#include "../../core/library.hpp"  // suites include this header, and do not search the harness

namespace paceline::opencl {

#define PACELINE_CL_FUNCTION(name) \
  decltype(&::name) name = library.function<decltype(::name)>(#name)  // NOLINT

struct Api {
  // A phone has no loader: the vendor's library is Adreno's, Mali's or PowerVR's own.
  detail::Library library{"libOpenCL.so.1",
                          "libOpenCL.so",
                          "/vendor/lib64/libOpenCL.so",
                          "/system/vendor/lib64/libOpenCL.so",
                          "/vendor/lib64/egl/libGLES_mali.so",
                          "/system/vendor/lib64/egl/libGLES_mali.so",
                          "libGLES_mali.so",
                          "libmali.so",
                          "/vendor/lib64/libPVROCL.so"};

  PACELINE_CL_FUNCTION(clBuildProgram);
  PACELINE_CL_FUNCTION(clCreateBuffer);
  PACELINE_CL_FUNCTION(clCreateCommandQueue);
  PACELINE_CL_FUNCTION(clCreateContext);
  PACELINE_CL_FUNCTION(clCreateKernel);
  PACELINE_CL_FUNCTION(clCreateProgramWithSource);
  PACELINE_CL_FUNCTION(clCreateSubBuffer);
  PACELINE_CL_FUNCTION(clEnqueueCopyBuffer);
  PACELINE_CL_FUNCTION(clEnqueueMapBuffer);
  PACELINE_CL_FUNCTION(clEnqueueMarkerWithWaitList);
  PACELINE_CL_FUNCTION(clEnqueueNDRangeKernel);
  PACELINE_CL_FUNCTION(clEnqueueReadBuffer);
  PACELINE_CL_FUNCTION(clEnqueueUnmapMemObject);
  PACELINE_CL_FUNCTION(clEnqueueWriteBuffer);
  PACELINE_CL_FUNCTION(clFinish);
  PACELINE_CL_FUNCTION(clGetDeviceIDs);
  PACELINE_CL_FUNCTION(clGetDeviceInfo);
  PACELINE_CL_FUNCTION(clGetEventProfilingInfo);
  PACELINE_CL_FUNCTION(clGetExtensionFunctionAddressForPlatform);
  PACELINE_CL_FUNCTION(clGetKernelWorkGroupInfo);
  PACELINE_CL_FUNCTION(clGetPlatformIDs);
  PACELINE_CL_FUNCTION(clGetPlatformInfo);
  PACELINE_CL_FUNCTION(clGetProgramBuildInfo);
  PACELINE_CL_FUNCTION(clReleaseCommandQueue);
  PACELINE_CL_FUNCTION(clReleaseEvent);
  PACELINE_CL_FUNCTION(clReleaseKernel);
  PACELINE_CL_FUNCTION(clReleaseMemObject);
  PACELINE_CL_FUNCTION(clSetKernelArg);
  PACELINE_CL_FUNCTION(clWaitForEvents);
};

#undef PACELINE_CL_FUNCTION

const Api& api();

void check(cl_int error, const char* call);

// Of the two calls that OpenCL needs for a string: `query(size, value, size_returned)`.
template <typename Query>
std::string query_text(Query query) {
  std::size_t size = 0;
  query(0, nullptr, &size);
  std::string text(size, '\0');
  query(size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

// It lives as long as the process.
struct Runtime {
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_mem partial_sums = nullptr;
  bool is_cpu = false;
  bool has_doubles = false;
  long launches = 0;
  cl_event* next_launch_event = nullptr;  // if set, the next launch leaves its event there
};

Runtime& runtime();

}  // namespace paceline::opencl
