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

// With room for a partial result that is larger than the final one.
double largest_output(const ElementType& type) {
  return std::min(type.format.largest, type.accumulator.largest / 0x1p16);
}

}  // namespace

Reference::Reference(Arrays& arrays, Channel& channel, FunctionRef<> reference,
                     const std::string& cache, bool is_put_off)
    : arrays_(&arrays), channel_(&channel), cache_(arrays, cache) {
  if (arrays.checked().empty()) {
    throw std::runtime_error("the reference has nothing to check; declare c.output or c.in_out");
  }
  declared_.inputs = arrays.declared_set();
  declared_.name = "the declared inputs";
  snapshot_ = arrays.snapshot([&](Mailbox& mailbox) { serve(reference, mailbox); });
  if (is_put_off) return;

  channel.send("reference");
  declared_run_ = cache_.load(declared_.inputs, &declared_.expected);
  if (!declared_run_) {
    declared_run_ = call(reference, declared_.expected);
    require_expectations(arrays);
    cache_.save(declared_.inputs, &declared_.expected, *declared_run_);
  }
  for (Array* array : arrays.checked()) array->expected = declared_.expected_of(*array).data;
  take_sizes(declared_);
  channel.send("reference_done");
}

ReferenceRun Reference::call(FunctionRef<> reference, Blocks& blocks) {
  blocks = allocate_expected(*arrays_);
  for (Array* array : arrays_->checked()) {
    array->expected = blocks[array->index()].data();
    if (array->role() == Role::in_out) widen(array->elements(array->initial), array->expected);
  }
  std::feclearexcept(FE_ALL_EXCEPT);
  const double seconds = host_seconds(reference);
  return {seconds, std::fetestexcept(FE_INVALID | FE_DIVBYZERO)};
}

// In the snapshot, which knows only the arrays that were declared before the reference.
void Reference::serve(FunctionRef<> reference, Mailbox& mailbox) {
  const auto wants_values = mailbox.take<bool>();
  InputSet inputs(mailbox.take<std::size_t>());
  for (Draw& draw : inputs) draw = mailbox.take<Draw>();
  arrays_->rebuild_after_fork(inputs, mailbox);
  mailbox.clear();

  Blocks blocks;
  mailbox.put(call(reference, blocks));
  for (const Array* array : wants_values ? arrays_->checked() : std::vector<Array*>()) {
    mailbox.write(array->expected, wide_elements(*array, blocks).bytes());
  }
}

// The snapshot has its own inputs and expected values, and the mailbox a copy of those.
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

ReferenceRun Reference::run_snapshot(const InputSet& inputs, Blocks* blocks) {
  constexpr ReferenceRun failed{.has_returned = false};
  if (!has_room() || !arrays_->fetch(inputs)) return failed;
  Mailbox& mailbox = snapshot_->mailbox();
  mailbox.clear();
  mailbox.put(blocks != nullptr);
  mailbox.put(inputs.size());
  for (const Draw& draw : inputs) mailbox.put(draw);
  for (Array& array : *arrays_)
    array.values().send(array.elements(), inputs[array.index()], mailbox);

  const Stopwatch stopwatch;
  constexpr double longest_seconds = 3600;
  const double usual = declared_run_ ? declared_run_->seconds : longest_seconds;
  if (!snapshot_->run(usual + arrays_->bytes() / 1e9) || mailbox.is_empty()) return failed;
  auto run = mailbox.take<ReferenceRun>();
  if (blocks) {
    *blocks = allocate_expected(*arrays_);
    for (const Array* array : arrays_->checked()) {
      const Elements values = wide_elements(*array, *blocks);
      mailbox.read(values.data, values.bytes());
    }
  }
  mailbox.clear();
  run.seconds = stopwatch.seconds();
  return run;
}

ReferenceRun Reference::compute(const InputSet& inputs, Blocks* blocks) {
  if (is_repeatable_ == false) return {.has_returned = false};
  channel_->send("reference");
  std::optional<ReferenceRun> run = cache_.load(inputs, blocks);
  if (!run) {
    run = run_snapshot(inputs, blocks);
    cache_.save(inputs, blocks, *run);
  }
  channel_->send("reference_done");
  if (!run->has_returned && declared_run_) is_repeatable();  // or every set would be tried in vain
  return *run;
}

void Reference::take_sizes(Answer& answer) {
  answer.sizes.assign(arrays_->size(), {});
  for (const Array* array : arrays_->checked()) {
    if (!is_floating(array->type())) continue;
    answer.sizes[array->index()] = sizes_of(answer.expected_of(*array));
  }
}

bool Reference::is_usable(const Answer& answer, const ReferenceRun& run) {
  if ((run.exceptions & ~declared_run_->exceptions) != 0) return false;
  return std::ranges::none_of(arrays_->checked(), [&](const Array* array) {
    const Sizes& now = answer.sizes[array->index()];
    const Sizes& usual = declared_.sizes[array->index()];
    return now.has_nan || (now.has_infinity && !usual.has_infinity) ||
           now.largest > std::max(largest_output(array->type()), usual.largest);
  });
}

bool Reference::accepts(Answer& answer) {
  if (!answer.expected.empty()) return true;
  if (&answer != &declared_ && !accepts(declared_)) return false;
  const ReferenceRun run = compute(answer.inputs, &answer.expected);
  if (!run.has_returned) return false;
  take_sizes(answer);
  if (&answer == &declared_) declared_run_ = run;
  if (&answer == &declared_ || is_usable(answer, run)) return true;
  answer.expected.clear();
  return false;
}

bool Reference::survives(const InputSet& inputs) {
  if (inputs == last_survived_) return true;
  if (!compute(inputs, nullptr).has_returned) return false;
  last_survived_ = inputs;
  return true;
}

std::optional<Blocks> Reference::values_for(const InputSet& inputs) {
  Blocks blocks;
  if (!compute(inputs, &blocks).has_returned) return std::nullopt;
  return blocks;
}

bool Reference::is_repeatable() {
  if (is_repeatable_) return *is_repeatable_;
  channel_->send("reference");
  Blocks again;
  const auto agrees = [&](const Array* array) {
    // Its threads may add in another order.
    const double slack = is_floating(array->type()) ? 1e-9 : 0;
    const Tolerance tolerance{slack, slack * declared_.sizes[array->index()].rms};
    return !find_mismatch(wide_elements(*array, again), declared_.expected_of(*array), tolerance);
  };
  is_repeatable_ = run_snapshot(declared_.inputs, &again).has_returned &&
                   std::ranges::all_of(arrays_->checked(), agrees);
  channel_->send("reference_done");
  return *is_repeatable_;
}

}  // namespace paceline::detail
