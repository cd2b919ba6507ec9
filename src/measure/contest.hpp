// One pair of a plan while it is measured: what its check found, and where its verdict stands.
#pragma once

#include <optional>

#include "measure/case_runner.hpp"
#include "stats/bisection.hpp"
#include "stats/paired_test.hpp"

namespace paceline {

class Contest {
 public:
  Contest(const Plan& plan, const Pair& pair);

  // Ends the contest unless both sides are right and have the metric.
  void take_checks(const Measured& base, const Measured& next);

  // The medians of one round's samples.
  void add_round(double base, double next, bool base_first, double seconds);

  void fail(bool is_base, const Result& result);
  void add_note(const std::string& note);

  bool is_open() const;
  const Pair& pair() const { return *pair_; }
  const std::string& metric() const { return verdict_.metric; }
  const Method& method(bool base) const { return base ? base_method_ : next_method_; }
  bool fits_one_core() const { return fits_one_core_; }
  std::int64_t rounds() const { return std::ssize(base_values_); }
  int fewest_rounds() const;

  // For a step of a bisection, `slower` means bad and `same` good.
  CaseVerdict verdict() const;

 private:
  bool choose_metric(const Result& base, const Result& next);
  void agree_on_state();
  void end(Verdict verdict, const std::string& note);

  const Plan* plan_;
  const Pair* pair_;
  PairedTest test_;
  std::optional<ShiftTest> shift_test_;
  CaseVerdict verdict_;  // the parts that the tests do not give
  Strings notes_;
  bool ended_ = false;
  bool fits_one_core_ = false;
  Better better_ = Better::lower;
  Method base_method_;
  Method next_method_;
  std::vector<double> base_values_;
  std::vector<double> next_values_;
};

}  // namespace paceline
