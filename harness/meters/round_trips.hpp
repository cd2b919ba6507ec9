// Times calls with their transfers, for `c.run_with_transfers`. Each part ends before the next.
#pragma once

#include <utility>
#include <vector>

#include "arrays/arrays.hpp"
#include "core/channel.hpp"
#include "core/clock.hpp"

namespace paceline::detail {

class RoundTrips {
 public:
  // `work` makes `calls` calls by itself, and times are for one of them.
  RoundTrips(Arrays& arrays, FunctionRef<long> work, long calls)
      : arrays_(&arrays), work_(work), calls_(static_cast<double>(calls)) {}

  // Makes one more, and returns the seconds that all of it took.
  double make() {
    const Stopwatch stopwatch;
    arrays_->upload();
    const double uploaded = stopwatch.seconds();
    work_(1);
    device().finish();
    const double computed = stopwatch.seconds();
    arrays_->download();
    const double downloaded = stopwatch.seconds();

    uploads_.push_back(uploaded / calls_);
    kernels_.push_back((computed - uploaded) / calls_);
    downloads_.push_back((downloaded - computed) / calls_);
    return downloaded;
  }

  void discard_last() {
    uploads_.pop_back();
    kernels_.pop_back();
    downloads_.pop_back();
  }

  // Those since the last report.
  void report_parts(JsonObject& reply) {
    reply.encoded("upload", json_numbers(std::exchange(uploads_, {})));
    reply.encoded("kernel", json_numbers(std::exchange(kernels_, {})));
    reply.encoded("download", json_numbers(std::exchange(downloads_, {})));
  }

 private:
  Arrays* arrays_;
  FunctionRef<long> work_;
  double calls_;
  std::vector<double> uploads_;
  std::vector<double> kernels_;
  std::vector<double> downloads_;
};

}  // namespace paceline::detail
