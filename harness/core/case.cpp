#include "paceline/case.hpp"

#include <charconv>

#include "core/case_errors.hpp"
#include "core/open_case.hpp"
#include "paceline/decimal.hpp"

namespace paceline {

long Case::param(const std::string& name) const {
  const std::string word = text(name);
  long value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc() && end == word.data() + word.size()) return value;
  refuse(name + "=" + word + " is no whole number; c.number and c.text read others");
}

long Case::param(const std::string& name, long least) const {
  const long value = param(name);
  if (value >= least) return value;
  refuse(name + "=" + text(name) + " is too small; it must be at least " + std::to_string(least));
}

bool Case::has(const std::string& name) const {
  return case_->has_param(name);
}

double Case::number(const std::string& name) const {
  if (const auto value = detail::decimal_number(text(name))) return *value;
  refuse(name + "=" + text(name) + " is no number; c.text reads it");
}

std::string Case::text(const std::string& name) const {
  return case_->param(name);
}

Random Case::random(const std::string& name) const {
  return case_->random(name);
}

void Case::calls(long count) {
  if (count < 1) throw std::runtime_error("c.calls needs a count of at least 1");
  case_->timing.calls = count;
}

void Case::precision(Precision inputs, Precision accumulator) {
  case_->name_precision({inputs, accumulator});
}

void Case::add_test(detail::OwnTest* owned, detail::ArrayAccess* a, detail::ArrayAccess* b,
                    detail::ArrayAccess* c) {
  std::unique_ptr<detail::OwnTest> test(owned);
  std::vector<detail::Array*> tested;
  for (detail::ArrayAccess* array : {a, b, c}) {
    if (array != nullptr) tested.push_back(static_cast<detail::Array*>(array));
  }
  case_->add_test(tested, std::move(test));
}

void Case::fact(const std::string& name, const Value& value) {
  if (value.is_text) {
    case_->facts.text(name, value.text);
  } else {
    case_->facts.number(name, detail::decimal_number(value.text).value_or(0));
  }
}

void Case::skip(const std::string& reason) {
  throw detail::Skipped(reason);
}

void Case::refuse(const std::string& reason) {
  throw detail::BadInput(reason);
}

detail::ArrayAccess& Case::add_array(const std::string& name, long count,
                                     const detail::ElementType& type, detail::Role role) {
  return case_->add_array(name, count, type, role);
}

void Case::fill_array(detail::ArrayAccess& array, detail::FunctionRef<void*, Random> fill,
                      bool is_random) {
  case_->generate(static_cast<detail::Array&>(array), fill, is_random);
}

void Case::set_bytes(double count) {
  case_->bytes = count;
}

void Case::set_flops(double count) {
  case_->flops = count;
}

void Case::compute_reference(detail::FunctionRef<> reference) {
  case_->compute_reference(reference);
}

void Case::use_host_timer(long batch, detail::FunctionRef<> then) {
  if (batch < 1) throw std::runtime_error("c.run_on_host needs a batch of at least 1");
  if (case_->timing.is_cold)
    skip("it times the host's calls, to which --cache cold does not apply");
  case_->timing.host_timer.emplace(batch, then);
}

void Case::include_transfers() {
  if (case_->timing.is_cold) skip("it uploads before each call, so --cache cold does not apply");
  case_->timing.includes_transfers = true;
}

void Case::flush_before_calls() {
  case_->timing.is_cold = true;
}

void Case::measure(detail::FunctionRef<long> work, detail::FunctionRef<long> empty_loop) {
  case_->measure(work, empty_loop);
}

void detail::refuse_host_pointer() {
  throw Skipped("it is host code that uses data(), so it runs on serial and omp only");
}

// Declared in launch.hpp, which needs a back end.
namespace detail {

[[noreturn]] void refuse_negative_size(const char* kernel, long size) {
  throw std::runtime_error(std::string(kernel) + " is launched with the negative size " +
                           std::to_string(size));
}

}  // namespace detail
}  // namespace paceline
