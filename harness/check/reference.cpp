#include "check/reference.hpp"

#include <algorithm>
#include <cfenv>

#include "core/clock.hpp"
#include "core/host.hpp"

namespace paceline::detail {
namespace {

// A check against values that the reference never set could not fail, or could not pass.
void require_expectations(Arrays& arrays) {
  bool any = false;
  for (const Array* array : arrays.checked()) {
    any = any || array->expected_count > 0;
    if (array->role() != Role::output || array->expected_count > 0) continue;
    throw std::runtime_error("the reference sets no " + array->name() +
                             ".expected(i); set them, or declare it with c.scratch");
  }
  if (!any) throw std::runtime_error("the reference sets no expected value");
}

// The largest result that a kernel can be expected to reach, with room for larger partial sums.
double largest_output(const ElementType& type) {
  return std::min(type.format.largest, type.accumulator.largest / 0x1p16);
}

}  // namespace

Reference::Reference(Arrays& arrays, Channel& channel, FunctionRef<> reference,
                     const std::string& cache, bool is_lazy)
    : arrays_(&arrays), channel_(&channel), cache_(arrays, cache) {
  if (arrays.checked().empty()) {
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
  for (Array* array : arrays.checked()) array->expected = declared_.expected_of(*array).data;
  measure_magnitudes(declared_);
  channel.send("reference_done");
}

ReferenceRun Reference::call(FunctionRef<> reference, ArrayBuffers& buffers) {
  buffers = allocate_expected(*arrays_);
  for (Array* array : arrays_->checked()) {
    array->expected = buffers[array->index()].data();
    if (array->role() == Role::in_out) widen(array->elements(array->initial), array->expected);
  }
  std::feclearexcept(FE_ALL_EXCEPT);
  const double seconds = host_seconds(reference);
  return {seconds, std::fetestexcept(FE_INVALID | FE_DIVBYZERO)};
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
  for (const Array* array : wants_values ? arrays_->checked() : std::vector<Array*>()) {
    shared.write(array->expected, wide_elements(*array, buffers).bytes());
  }
}

// The snapshot needs its own inputs and expected values, and the shared buffer a copy of the
// latter.
bool Reference::has_room() {
  double needed = 0;
  for (const Array& array : *arrays_) {
    const auto count = static_cast<double>(array.count);
    if (array.has_initial_values()) needed += static_cast<double>(array.bytes());
    if (array.is_checked()) needed += 2 * count * static_cast<double>(wide_of(array.type()).bytes);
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
    for (const Array* array : arrays_->checked()) {
      const Elements values = wide_elements(*array, *buffers);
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
  test.magnitudes.assign(arrays_->size(), {});
  for (const Array* array : arrays_->checked()) {
    if (!is_floating(array->type())) continue;
    test.magnitudes[array->index()] = magnitudes_of(test.expected_of(*array));
  }
}

bool Reference::is_usable(const TestVector& test, const ReferenceRun& run) {
  if ((run.exceptions & ~declared_run_->exceptions) != 0) return false;
  return std::ranges::none_of(arrays_->checked(), [&](const Array* array) {
    const Magnitudes& now = test.magnitudes[array->index()];
    const Magnitudes& usual = declared_.magnitudes[array->index()];
    return now.has_nan || (now.has_infinity && !usual.has_infinity) ||
           now.largest > std::max(largest_output(array->type()), usual.largest);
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
  const auto agrees = [&](const Array* array) {
    // Its threads may add in another order.
    const double slack = is_floating(array->type()) ? 1e-9 : 0;
    const Tolerance tolerance{slack, slack * declared_.magnitudes[array->index()].rms};
    return !find_mismatch(wide_elements(*array, again), declared_.expected_of(*array), tolerance);
  };
  is_repeatable_ = run_snapshot(declared_.inputs, &again).has_returned &&
                   std::ranges::all_of(arrays_->checked(), agrees);
  channel_->send("reference_done");
  return *is_repeatable_;
}

}  // namespace paceline::detail
