#include "stats/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

// A fused multiply-add, or one more rounding of a value on its way, changes the error by less.
constexpr double clear_factor = 2.5;

// Between the rounding errors of f32 and f16.
constexpr double least_narrow_rounding = 1e-5;

// Sums in f32 and f64 are kept in that type, where their order decides the error: n terms added one
// by one are off by about sqrt(n) / 2 roundings, and added in pairs by one or two. This allows for
// 40,000 terms. Sums for a narrower output are kept in f32, where their order does not show.
constexpr double roundings_of_a_reordered_sum = 100;

// The rms errors of two equally good sides differ by more than a factor f with a chance of about
// f^-n, for n elements. So the factor for one element is this many times that for many.
constexpr double scatter_of_one_element = 30;

// The largest of n errors is at most sqrt(n) times their rms.
double fewest_elements(const OutputError& error) {
  return error.rms > 0 ? std::max(std::pow(error.largest / error.rms, 2), 1.0) : 1;
}

double most_explained_error(const OutputError& base, const OutputError& next) {
  const double roundings =
      base.rounding < least_narrow_rounding ? roundings_of_a_reordered_sum : clear_factor;
  const double elements = std::max(fewest_elements(base), fewest_elements(next));
  return std::pow(scatter_of_one_element, 1 / elements) *
         std::max(clear_factor * base.rms, roundings * base.rounding);
}

}  // namespace

std::optional<AccuracyLoss> find_accuracy_loss(const std::vector<OutputError>& base,
                                               const std::vector<OutputError>& next) {
  std::optional<AccuracyLoss> loss;
  double worst = 1;
  for (const OutputError& error : next) {
    const auto before = std::ranges::find(base, error.array, &OutputError::array);
    if (before == base.end()) continue;
    const double excess = error.rms / most_explained_error(*before, error);
    if (!(excess > worst)) continue;
    worst = excess;
    loss = AccuracyLoss{error.array, before->rms, error.rms};
  }
  return loss;
}

std::string accuracy_note(const AccuracyLoss& loss) {
  return fmt::format("less accurate: the rms error of {} rose from {} to {}", loss.array,
                     error_text(loss.base), error_text(loss.next));
}

}  // namespace paceline
