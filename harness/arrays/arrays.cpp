#include "arrays/arrays.hpp"

#include <algorithm>
#include <cmath>

#include "arrays/words.hpp"
#include "core/crash.hpp"
#include "core/host.hpp"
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

Arrays* arrays_on_host = nullptr;

const char* describe_fault_near_arrays(const void* address) {
  if (arrays_on_host == nullptr) return nullptr;
  for (const Array& array : *arrays_on_host) {
    if (const char* text = array.describe_fault(address)) return text;
  }
  return nullptr;
}

}  // namespace

Arrays::Arrays(bool is_sanitized) : is_sanitized_(is_sanitized) {
  describe_fault_address = describe_fault_near_arrays;
}

Arrays::~Arrays() {
  arrays_on_host = nullptr;
}

Array& Arrays::add(const std::string& name, long count, const ElementType& type, Role role,
                   Random random) {
  for (const Array& array : arrays_) {
    if (array.name() == name) throw std::runtime_error("two arrays are named " + name);
  }
  Array& array = arrays_.emplace_back(*this, arrays_.size(), name, count, type, role, random);
  if (array.is_checked()) checked_.push_back(&array);
  if (has_reference_) array.fix();  // the reference cannot follow it
  return array;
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
    if (!array.is_allocated()) array.allocate(!is_sanitized_);
  }
}

void Arrays::start_reference() {
  allocate();
  fix_accessed_arrays();
  is_setting_up_ = false;
  has_reference_ = true;
  for (Array& array : arrays_) array.open_to_reference();
  for (Array* array : checked_) {
    if (array->has_own_test()) continue;
    for (Column& column : columns_of(*array, columns_.size()))
      columns_.push_back(std::move(column));
  }
}

void Arrays::end_reference() {
  is_setting_up_ = true;
  for (Array& array : arrays_) array.close_after_reference();
  watch_exposed_arrays();
}

void Arrays::start_run() {
  allocate();
  fix_accessed_arrays();
  is_setting_up_ = false;
  if (device().facts().is_host) arrays_on_host = this;
  for (Array& array : arrays_) {
    array.open_to_run();
    const bool may_poison = !is_sanitized_ || device().facts().is_host;
    if (array.role() == Role::scratch && may_poison) array.poison_scratch();
  }
  poison_bands(Poison::invalid);
}

void Arrays::watch_exposed_arrays() {
  const auto may_be_read = [](const Array& array) {
    return array.data != nullptr && array.varies();
  };
  if (!device().facts().is_host || std::ranges::none_of(arrays_, may_be_read)) return;
  forget_accesses();
  for (Array& array : arrays_) array.start_watching();
}

void Arrays::fix_accessed_arrays() {
  for (Array& array : arrays_) array.fix_if_accessed();
}

std::unique_ptr<Snapshot> Arrays::snapshot(FunctionRef<SharedBuffer&> job) {
  for (Array& array : arrays_) array.wipe_in_forks(true);
  auto made = std::make_unique<Snapshot>(job);
  for (Array& array : arrays_) array.wipe_in_forks(false);
  return made;
}

void Arrays::rebuild_after_fork(const InputSet& inputs, SharedBuffer& shared) {
  for (Array& array : arrays_) {
    const Draw& draw = inputs.at(array.index());
    const bool is_coarse = std::abs(draw.perturbation) > fine_perturbations;
    array.rebuild_after_fork(draw, shared, std::min(perturbation() * (is_coarse ? 1024 : 1), 0.25));
  }
}

double Arrays::perturbation() const {
  double size = 0;
  for (const Array& array : arrays_) {
    size = std::max(size, 4 * epsilon_of(array.type().accumulator));
    if (array.has_initial_values()) size = std::max(size, epsilon_of(array.type()));
  }
  return size;
}

bool Arrays::fetch(const InputSet& inputs) {
  return std::ranges::all_of(arrays_, [&](Array& array) {
    return array.values().fetch(array.elements(), inputs.at(array.index()));
  });
}

bool Arrays::is_loaded(const InputSet& inputs) const {
  return std::ranges::all_of(arrays_, [&](const Array& array) {
    return !array.varies() || array.loaded() == inputs[array.index()];
  });
}

void Arrays::load(const InputSet& inputs) {
  for (Array& array : arrays_) {
    if (array.loaded() != inputs[array.index()]) array.load(inputs[array.index()]);
  }
}

void Arrays::poison_bands(Poison poison) {
  for (Array& array : arrays_) array.poison_bands(poison);
}

void Arrays::make_fresh(Poison poison) {
  const bool may_poison = !is_sanitized_ || device().facts().is_host;
  for (Array* array : checked_) {
    array->restore();
    if (array->role() != Role::output || !may_poison) continue;
    array->memory().fill(poison_word(poison, array->type()));
  }
  poison_local_memory(poison);
  device().settle();
}

void Arrays::poison_local_memory(Poison poison) const {
  if (!is_sanitized_) device().fill_local_memory(poison_word(poison, element_type<float>()));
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

std::uint64_t Arrays::output_digest() {
  std::uint64_t digest = 0;
  for (Array* array : checked_) digest = chain_digest(digest, array->memory().digest());
  return digest;
}

long Arrays::abnormal_values() {
  long total = 0;
  for (Array* array : checked_) {
    if (array->role() != Role::in_out || !is_floating(array->type())) continue;
    void* const whole = array->downloaded().data;
    for (const Column& column : columns_of(*array))
      total += count_abnormal(column.values_in(whole));
  }
  return total;
}

double Arrays::bytes() const {
  double total = 0;
  for (const Array& array : arrays_) total += static_cast<double>(array.bytes());
  return total;
}

bool Arrays::has(Role role) const {
  return std::ranges::any_of(arrays_, [&](const Array& array) { return array.role() == role; });
}

std::string names_of(const std::vector<Array*>& arrays) {
  std::string names;
  for (const Array* array : arrays) {
    if (array != arrays.front()) names += array == arrays.back() ? " and " : ", ";
    names += array->name();
  }
  return names;
}

}  // namespace paceline::detail
