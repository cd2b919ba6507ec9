#include "core/arrays.hpp"

#include <cmath>

#include "core/host.hpp"
#include "core/outcome.hpp"
#include "paceline/benchmark.hpp"

namespace paceline::detail {
namespace {

void require_memory(const char* kind, double needed, double available) {
  if (needed <= available) return;
  const auto gigabytes = [](double bytes) {
    return Value::shortest_text(std::round(bytes / 1e8) / 10) + " GB";
  };
  throw std::runtime_error("needs " + gigabytes(needed) + " of " + kind +
                           " memory, the check included, and " + gigabytes(available) +
                           " are available; choose a smaller size");
}

}  // namespace

Array& Arrays::add(const std::string& name, long count, Element element, Role role, Random random) {
  for (const Array& array : arrays_) {
    if (array.name() == name) throw std::runtime_error("two arrays are named " + name);
  }
  return arrays_.emplace_back(*this, name, count, element, role, random);
}

void Arrays::allocate() {
  double on_host = 0;
  double on_device = 0;
  for (const Array& array : arrays_) {
    if (array.is_allocated()) continue;
    on_host += array.host_bytes_needed();
    on_device += array.device_bytes_needed();
  }
  if (on_device == 0) return;
  if (device().facts().uses_host_memory) on_host += on_device;
  require_memory("host", on_host, host::available_bytes());
  require_memory("device", on_device, device().free_bytes());

  for (Array& array : arrays_) {
    if (!array.is_allocated()) array.allocate_now();
  }
}

void Arrays::make_fresh() {
  allocate();
  for (Array& array : arrays_) array.make_fresh();
  device().settle();
}

void Arrays::restore() {
  for (Array& array : arrays_) array.restore();
  device().settle();
}

void Arrays::upload() {
  for (Array& array : arrays_) {
    if (array.has_initial_values()) array.upload();
  }
  device().settle();
}

void Arrays::download() {
  for (Array& array : arrays_) {
    if (array.is_checked()) array.download();
  }
}

void Arrays::check_outputs() {
  for (Array& array : arrays_) {
    if (!array.is_checked()) continue;
    if (const auto mismatch = array.mismatch(array.tolerance())) throw WrongAnswer(mismatch->text);
  }
}

long Arrays::count_mismatches(double relative) {
  long total = 0;
  for (Array& array : arrays_) {
    if (!array.is_checked()) continue;
    const auto mismatch = array.mismatch({relative, array.tolerance().absolute});
    if (mismatch) total += mismatch->count;
  }
  return total;
}

void Arrays::check_inputs() {
  for (Array& array : arrays_) {
    if (array.role() != Role::input || !array.was_changed()) continue;
    throw WrongAnswer("the call changed the input " + array.name() +
                      "; if it is meant to, declare it with c.in_out");
  }
}

long Arrays::abnormal_values() {
  long total = 0;
  for (Array& array : arrays_) {
    if (array.role() == Role::in_out) total += array.abnormal_values();
  }
  return total;
}

double Arrays::bytes() const {
  double total = 0;
  for (const Array& array : arrays_) total += static_cast<double>(array.bytes());
  return total;
}

}  // namespace paceline::detail
