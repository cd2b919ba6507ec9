// One case from its `open` request to its end: the benchmark function runs inside it.
#pragma once

#include "core/arrays.hpp"
#include "core/channel.hpp"
#include "core/host_timer.hpp"
#include "core/sampler.hpp"

namespace paceline::detail {

class Trial {
 public:
  Trial(Channel& channel, Request request);

  // Sends `ready`, answers `sample` requests until `close`, and sends `ended`. False unless the
  // case was ok or skipped.
  bool run();

  std::string param(const std::string& name) const;
  bool has_param(const std::string& name) const;
  bool is_cold() const { return is_always_cold || request_.text("cache") == "cold"; }
  Random random(const std::string& name) const;
  Array& add_array(const std::string& name, long count, Element element, Role role);
  void compute_reference(FunctionRef<> reference);
  void measure(FunctionRef<long> work, FunctionRef<long> empty_loop);

  // As the benchmark declares them.
  std::optional<double> bytes;
  std::optional<double> flops;
  long calls = 1;
  std::optional<HostTimer> host_timer;  // in place of the sampler
  bool includes_transfers = false;
  bool is_always_cold = false;
  JsonObject facts;

 private:
  void call_benchmark();
  double first_call(FunctionRef<long> work);
  void verify(JsonObject& ready);
  long audit();
  void time_transfers(JsonObject& ready);
  Method choose_method(FunctionRef<long> work, Sampler& sampler) const;
  void serve_samples(FunctionRef<long> work, Sampler& sampler, const Method& method);
  double shortest_possible_seconds() const;

  Channel* channel_;
  Request request_;
  bool checking_;  // false where an earlier process has checked the case
  Arrays arrays_;
  bool has_reference_ = false;
  bool measured_ = false;
};

}  // namespace paceline::detail
