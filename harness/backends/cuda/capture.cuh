// An array gets its memory and its values when the set-up first asks for its pointer. That may be
// while the set-up captures a graph, when CUDA refuses allocations and the default stream.
#pragma once

#include <cuda_runtime.h>

namespace paceline::detail {

// Of any stream that the default stream would wait for.
inline bool is_capturing() {
  cudaStreamCaptureStatus status{};
  if (cudaStreamIsCapturing(cudaStreamLegacy, &status) != cudaErrorStreamCaptureImplicit) {
    return false;
  }
  cudaGetLastError();  // clears it
  return true;
}

// While it lasts, this thread's calls are no concern of a capture.
class OutsideCapture {
 public:
  OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;
  ~OutsideCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace paceline::detail
