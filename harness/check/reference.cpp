#include "check/reference.hpp"

#include <algorithm>
#include <cfenv>

#include "core/clock.hpp"
#include "core/host.hpp"

namespace paceline::detail {
namespace {

// A check against values that the reference never set could not fail, or could not pass.
void require_expectations(Arrays& arrays) {
  bool any = arrays.columns().empty();
  for (const Array* array : arrays.checked()) {
    if (array->has_own_test()) continue;
    any = any || array->expected_count > 0;
    if (array->role() != Role::output || array->expected_count > 0) continue;
    throw std::runtime_error("the reference sets no " + array->name() +
                             ".expected(i); set them, declare it with c.scratch, or give it to "
                             "c.check before c.reference");
  }
  if (!any) throw std::runtime_error("the reference sets no expected value");
}

// The largest result that a kernel can be expected to reach, with room for larger partial sums.
double largest_output(const Arrays& arrays, const ElementType& type) {
  const bool sums_in_f16 =
      arrays.named_precision && arrays.named_precision->accumulator == Precision::f16;
  return std::min(type.format.largest, sums_in_f16 ? ElementTraits<f16>::format.largest / 4
                                                   : type.accumulator.largest / 0x1p16);
}

// The reference sets whole records, and the checks take them field by field.
void split_into_columns(const Arrays& arrays, const ArrayBuffers& buffers) {
  for (const Column& column : arrays.columns()) {
    const Array& array = column.array();
    if (array.type().record == nullptr) continue;
    const Elements records{wide_of(array.type()), array.expected, array.count};
    const Field field = fields_of(records.type).at(column.field_number());
    const HostMemory values(array.count * field.type->bytes);
    gather(records, field, values.data());
    widen({*field.type, values.data(), array.count}, buffers[column.index()].data());
  }
}

}  // namespace

Reference::Reference(Arrays& arrays, const OwnTests& tests, Channel& channel,
                     FunctionRef<> reference, const std::string& cache, bool is_lazy)
    : arrays_(&arrays), own_tests_(&tests), channel_(&channel), cache_(arrays, cache) {
  if (arrays.checked().empty() && tests.empty()) {
    throw std::runtime_error("the reference has nothing to check; declare c.output or c.in_out");
  }
  declared_.inputs = arrays.declared_set();
  declared_.name = "the declared inputs";
  snapshot_ = arrays.snapshot([&](SharedBuffer& shared) { serve(reference, shared); });
  if (is_lazy) return;

  channel.send("reference");
  declared_run_ = cache_.load(declared_.inputs, &declared_.expected);
  if (!declared_run_) {
    declared_run_ = call(reference, declared_.expected);
    require_expectations(arrays);
    cache_.save(declared_.inputs, &declared_.expected, *declared_run_);
  }
  for (const Column& column : arrays.columns()) {
    Array& array = column.array();
    array.expected = array.type().record ? nullptr : declared_.expected_of(column).data;
    if (array.expected == nullptr) array.expected_count = 0;
  }
  measure_magnitudes(declared_);
  channel.send("reference_done");
}

ReferenceRun Reference::call(FunctionRef<> reference, ArrayBuffers& buffers) {
  buffers = allocate_expected(*arrays_);
  std::vector<HostMemory> records;
  for (const Column& column : arrays_->columns()) {
    Array& array = column.array();
    if (column.field_number() > 0) continue;
    if (array.type().record) records.emplace_back(array.count * wide_of(array.type()).bytes);
    array.expected = (array.type().record ? records.back() : buffers[column.index()]).data();
    if (array.role() == Role::in_out) widen(array.elements(array.initial), array.expected);
  }
  std::feclearexcept(FE_ALL_EXCEPT);
  const double seconds = host_seconds(reference);
  const ReferenceRun run{seconds, std::fetestexcept(FE_INVALID | FE_DIVBYZERO)};
  split_into_columns(*arrays_, buffers);
  return run;
}

// Runs in the snapshot, which knows only the arrays that were declared before the reference.
void Reference::serve(FunctionRef<> reference, SharedBuffer& shared) {
  const auto wants_values = shared.take<bool>();
  InputSet inputs(shared.take<std::size_t>());
  for (Draw& draw : inputs) draw = shared.take<Draw>();
  arrays_->rebuild_after_fork(inputs, shared);
  shared.clear();

  ArrayBuffers buffers;
  shared.put(call(reference, buffers));
  if (!wants_values) return;
  for (const Column& column : arrays_->columns()) {
    const Elements values = wide_elements(column, buffers);
    shared.write(values.data, values.bytes());
  }
}

// The snapshot needs its own inputs and expected values, and the shared buffer a copy of the
// latter.
bool Reference::has_room() {
  double needed = 0;
  for (const Array& array : *arrays_) {
    if (array.has_initial_values()) needed += static_cast<double>(array.bytes());
  }
  for (const Column& column : arrays_->columns()) {
    const int copies = column.array().type().record ? 3 : 2;
    needed += copies * static_cast<double>(column.count() * wide_of(column.type()).bytes);
  }
  const bool fits = host::has_room_for(needed);
  lacked_memory_ = lacked_memory_ || !fits;
  return fits;
}

ReferenceRun Reference::run_snapshot(const InputSet& inputs, ArrayBuffers* buffers) {
  constexpr ReferenceRun failed{.has_returned = false};
  if (!has_room() || !arrays_->fetch(inputs)) return failed;
  SharedBuffer& shared = snapshot_->shared();
  shared.clear();
  shared.put(buffers != nullptr);
  shared.put(inputs.size());
  for (const Draw& draw : inputs) shared.put(draw);
  for (Array& array : *arrays_)
    array.values().send(array.elements(), inputs[array.index()], shared);

  const Stopwatch stopwatch;
  constexpr double longest_seconds = 3600;
  const double usual = declared_run_ ? declared_run_->seconds : longest_seconds;
  if (!snapshot_->run(usual + arrays_->bytes() / 1e9) || shared.is_empty()) return failed;
  auto run = shared.take<ReferenceRun>();
  if (buffers) {
    *buffers = allocate_expected(*arrays_);
    for (const Column& column : arrays_->columns()) {
      const Elements values = wide_elements(column, *buffers);
      shared.read(values.data, values.bytes());
    }
  }
  shared.clear();
  run.seconds = stopwatch.seconds();
  return run;
}

ReferenceRun Reference::compute(const InputSet& inputs, ArrayBuffers* buffers) {
  if (is_repeatable_ == false) return {.has_returned = false};
  channel_->send("reference");
  std::optional<ReferenceRun> run = cache_.load(inputs, buffers);
  if (!run) {
    run = run_snapshot(inputs, buffers);
    cache_.save(inputs, buffers, *run);
  }
  channel_->send("reference_done");
  if (!run->has_returned && declared_run_) is_repeatable();  // or every set would be tried in vain
  return *run;
}

void Reference::measure_magnitudes(TestVector& test) {
  test.magnitudes.assign(arrays_->columns().size(), {});
  for (const Column& column : arrays_->columns()) {
    if (!is_floating(column.type())) continue;
    test.magnitudes[column.index()] = magnitudes_of(test.expected_of(column));
  }
}

bool Reference::is_usable(const TestVector& test, const ReferenceRun& run) {
  if ((run.exceptions & ~declared_run_->exceptions) != 0) return false;
  return std::ranges::none_of(arrays_->columns(), [&](const Column& column) {
    const Magnitudes& now = test.magnitudes[column.index()];
    const Magnitudes& usual = declared_.magnitudes[column.index()];
    return now.has_nan || (now.has_infinity && !usual.has_infinity) ||
           now.largest > std::max(largest_output(*arrays_, column.type()), usual.largest);
  });
}

bool Reference::accepts(TestVector& test) {
  if (!test.expected.empty()) return true;
  if (&test != &declared_ && !accepts(declared_)) return false;
  const ReferenceRun run = compute(test.inputs, &test.expected);
  if (!run.has_returned) return false;
  measure_magnitudes(test);
  if (&test == &declared_) declared_run_ = run;
  if (&test == &declared_ || is_usable(test, run)) return true;
  test.expected.clear();
  return false;
}

bool Reference::survives(const InputSet& inputs) {
  if (inputs == last_survived_) return true;
  if (!compute(inputs, nullptr).has_returned) return false;
  last_survived_ = inputs;
  return true;
}

std::optional<ArrayBuffers> Reference::values_for(const InputSet& inputs) {
  ArrayBuffers buffers;
  if (!compute(inputs, &buffers).has_returned) return std::nullopt;
  return buffers;
}

bool Reference::is_repeatable() {
  if (is_repeatable_) return *is_repeatable_;
  channel_->send("reference");
  ArrayBuffers again;
  const auto agrees = [&](const Column& column) {
    // Its threads may add in another order. A struct's expected values are rounded to its fields.
    const bool is_rounded = &wide_of(column.array().type()) == &column.array().type();
    const double slack =
        is_floating(column.type()) ? 1e-9 + (is_rounded ? 2 * epsilon_of(column.type()) : 0) : 0;
    const Tolerance tolerance{slack, slack * declared_.magnitudes[column.index()].rms};
    return !find_mismatch(wide_elements(column, again), declared_.expected_of(column), tolerance);
  };
  is_repeatable_ = run_snapshot(declared_.inputs, &again).has_returned &&
                   std::ranges::all_of(arrays_->columns(), agrees);
  channel_->send("reference_done");
  return *is_repeatable_;
}

}  // namespace paceline::detail
