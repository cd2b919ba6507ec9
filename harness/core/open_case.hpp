// One case from its `open` request to its end: the benchmark function runs inside it.
#pragma once

#include "check/reference.hpp"
#include "core/measurement.hpp"
#include "core/options.hpp"

namespace paceline::detail {

class OpenCase {
 public:
  OpenCase(Channel& channel, Request request);

  // Sends `ready`, answers requests until `close`, and sends `ended`. False unless the case was ok
  // or skipped.
  bool run();

  std::string param(const std::string& name) const;
  bool has_param(const std::string& name) const;
  Random random(const std::string& name) const;
  Array& add_array(const std::string& name, long count, const ElementType& type, Role role);
  void generate(Array& array, FunctionRef<void*, Random> fill, bool is_random);
  void name_precision(NamedPrecision precision);
  void add_test(const std::vector<Array*>& arrays, std::unique_ptr<OwnTest> test);
  void compute_reference(FunctionRef<> reference);
  void measure(FunctionRef<long> work, FunctionRef<long> empty_loop);

  // As the benchmark declares them.
  std::optional<double> bytes;
  std::optional<double> flops;
  Timing timing;
  JsonObject facts;

 private:
  void call_benchmark();
  bool end(const std::exception& error);
  double shortest_possible_seconds() const;

  Channel* channel_;
  Options options_;
  Arrays arrays_;
  OwnTests own_tests_;
  std::optional<Reference> reference_;
  JsonObject ended_;
  bool measured_ = false;
  bool has_ended_ = false;
};

}  // namespace paceline::detail
