#include "core/measurement.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "check/audit.hpp"
#include "check/output_check.hpp"
#include "core/case_errors.hpp"
#include "core/host.hpp"
#include "core/registry.hpp"
#include "core/used_threads.hpp"
#include "paceline/decimal.hpp"
#include "tolerance/accuracy.hpp"
#include "tolerance/tolerance.hpp"

namespace paceline::detail {
namespace {

// The field `carry` is what a case's first process tells its later ones: the digest of the right
// outputs, or 0, then a colon and one of these letters for each array.
constexpr char varying_letter = 'v';
constexpr char fixed_letter = 'f';

constexpr int several_threads = -1;

void require_work_as_labelled() {
  if (reported_host_work) {
    if (!launched_portable && !launched_replacement) return;
    throw std::runtime_error("it calls report_host_work, but launches a kernel");
  }
  if (!registry().replacements.empty() && !launched_replacement) {
    throw Skipped("the " + registry().variant +
                  " variant replaces no kernel that this case launches, by name and types");
  }
  if (!device().facts().runs_host_code && !launched_portable && !launched_replacement) {
    throw Skipped("it launches no kernel, so nothing runs on the device");
  }
  if (launched_portable && device().has_dismissed_threads()) {
    throw std::runtime_error("it calls dismiss_threads, but launches a kernel that needs them");
  }
}

// The threads that a call uses. Zero if it launches no portable kernel and the benchmark has not
// reported them.
int known_threads() {
  if (reported_host_work) return 1;
  if (launched_portable || !device().facts().is_host) return device().facts().threads;
  return device().has_dismissed_threads() ? 0 : reported_threads;
}

std::string tolerances_json(Arrays& arrays) {
  Strings tolerances;
  for (const Column& column : arrays.columns()) {
    const Tolerance tolerance = tolerance_of(arrays, column);
    JsonObject entry;
    entry.text("array", column.name()).number("relative", tolerance.relative);
    tolerances.push_back(entry.number("absolute", tolerance.absolute).json());
  }
  return json_array(tolerances);
}

}  // namespace

Measurement::Measurement(Channel& channel, const Options& options, Arrays& arrays,
                         Reference* reference, const Timing& timing, FunctionRef<long> work)
    : channel_(&channel),
      options_(&options),
      arrays_(&arrays),
      reference_(reference),
      timing_(&timing),
      work_(work),

      verifier_(arrays, options.counts_mismatches ? nullptr : reference, channel, *this),
      validation_(verifier_),
      timed_(channel, options, verifier_, timing, work) {}

void Measurement::operator()() const {
  if (timing_->host_timer) {
    timing_->host_timer->time(work_, 1);
  } else {
    work_(1);
    device().finish();
  }
  if (!std::exchange(has_called_, true)) require_work_as_labelled();
}

double Measurement::check_call_and_count_threads() {
  double seconds = 0;
  const auto counted_call = [&] {
    const bool is_first_call = !has_called_;  // which may start a pool that it does not need
    const UsedThreads used =
        count_used_threads([&] { seconds = host_seconds(*this); }, [] { device().rest_threads(); });
    const bool is_unsure = used.lacks_joined || (is_first_call && used.includes_new);
    counted_threads_ = is_unsure ? several_threads : used.count;
  };
  const FunctionRef<> plain_call = verifier_.exchange_call(counted_call);
  verifier_.check_call(verifier_.declared(), Poison::invalid);
  verifier_.exchange_call(plain_call);
  return seconds;
}

void Measurement::count_mismatches(Reference& reference) {
  if (options_->starts_from_zeros) {
    for (Array* array : arrays_->where(std::not_fn(&Array::has_initial_values))) {
      array->memory().fill(0);
    }
    arrays_->poison_bands(Poison::zero);
    arrays_->make_fresh(Poison::zero);
    verifier_.call();
  } else {
    verifier_.check_call(verifier_.declared(), Poison::invalid);
  }
  long total = 0;
  for (const Column& column : arrays_->columns()) {
    const Tolerance own = tolerance_of(*arrays_, column);
    const std::optional<double> relative =
        is_floating(column.type()) ? options_->float_relative : options_->integer_relative;
    const Tolerance tolerance{relative.value_or(own.relative),
                              options_->absolute.value_or(own.absolute)};
    const auto mismatch =
        find_mismatch(column.downloaded(), reference.declared().expected_of(column), tolerance);
    if (mismatch) total += mismatch->count;
  }
  ready_metrics_.add({"mismatches", "", Better::lower, static_cast<double>(total)});
}

void Measurement::check() {
  Reference* const reference = verifier_.reference();
  const bool is_thorough = options_->wants_other_inputs();
  if (reference != nullptr) reference->own_tests().require_failure_before_calls();
  if (options_->holds_formulas) hold_integer_formulas(*arrays_);
  if (is_thorough) validation_.fix_arrays_that_set_up_needs(options_->holds_inputs);
  std::optional<double> seconds;
  if (reference_ != nullptr && options_->counts_mismatches) {
    count_mismatches(*reference_);
  } else if (options_->once && known_threads() == 0) {
    seconds = check_call_and_count_threads();
  } else {
    verifier_.check_call(verifier_.declared(), Poison::invalid);
  }
  ready_.number("first_call", timing_->per_call(seconds.value_or(verifier_.call_seconds())));
  if (reference == nullptr) {
    if (options_->audit && !arrays_->checked().empty()) {
      throw std::runtime_error("audit: no spoiling can be caught without a c.reference");
    }
    if (options_->audit) ready_.number("spoilings", 0);
    return;
  }

  errors_ = errors_json(*arrays_, reference->declared());
  require_that_zeros_fail(*arrays_, *reference);
  const long refused = reference->own_tests().require_that_spoiled_results_fail(options_->audit);
  ready_.flag("verified", true).encoded("tolerances", tolerances_json(*arrays_));
  if (!is_thorough) return;
  const long spoiled_outputs = options_->audit ? refused + audit_outputs(verifier_) : 0;
  require_that_a_no_op_fails(*arrays_, *reference);
  validation_.run();
  if (options_->audit) {
    ready_.number("spoilings", static_cast<double>(spoiled_outputs + audit_mutations(verifier_)));
  }

  const ArrayList varying = arrays_->where(&Array::has_other_draws);
  if (reference->lacked_memory()) {
    notes_.emplace_back("there was too little memory to check it on all the other inputs");
  } else if (!varying.empty() && !validation_.has_other_inputs()) {
    notes_.emplace_back(
        "it was checked on the declared inputs only: the reference gives no usable "
        "answer for others");
  }
  if (!validation_.has_other_inputs()) std::ranges::for_each(varying, &Array::fix);
}

std::string Measurement::carry() {
  const std::vector<std::uint64_t>& right = verifier_.declared().right_digests;
  // A later process whose outputs have another digest runs the reference in a snapshot. So the
  // digest is passed on only if the reference is known to work there.
  std::string text = std::to_string(validation_.has_other_inputs() ? right.front() : 0) + ":";
  for (const Array& array : *arrays_) text += array.varies() ? varying_letter : fixed_letter;
  return text;
}

void Measurement::take_over_fixed_arrays() {
  const std::string& text = options_->carry;
  const std::string letters = text.substr(text.find(':') + 1);
  for (Array& array : *arrays_) {
    if (array.index() >= letters.size() || letters[array.index()] != varying_letter) array.fix();
  }
}

void Measurement::take_over_check() {
  take_over_fixed_arrays();
  if (options_->carried_digest() != 0) {
    verifier_.declared().right_digests.push_back(options_->carried_digest());
  }
  verifier_.check_call(verifier_.declared(), Poison::invalid);
}

void Measurement::send_ready() {
  ready_.number("checks", checks_version).encoded("metrics", ready_metrics_.json());
  ready_.encoded("unknown_options", json_strings(options_->unknown()));
  channel_->send("ready", ready_.flag("one_process", options_->wants_one_process()));
}

void Measurement::run(FunctionRef<long> empty_loop) {
  if (options_->times_first_sight) {
    take_over_fixed_arrays();
    ready_.number("gain", timed_.first_sight_gain());
    send_ready();
    channel_->receive();  // `close`
    return;
  }
  if (options_->is_first_process) {
    check();
  } else {
    take_over_check();
  }
  if (options_->once) {
    ready_.number("batch", static_cast<double>(timing_->calls)).text("clock", "host");
    send_ready();
    channel_->receive();  // `close`
    return;
  }

  verifier_.makes_every_call = false;
  if (options_->is_first_process) timed_.time_transfers(ready_metrics_);
  timed_.choose_method(options_->batch_seconds, ready_metrics_);
  if (options_->is_first_process) ready_.text("carry", carry());
  timed_.report_method(ready_, empty_loop);
  ready_.number("unexplained_gain", timed_.unexplained_gain());
  send_ready();
  serve(empty_loop);
}

void Measurement::serve(FunctionRef<long> empty_loop) {
  timed_.start_sampling();
  if (channel_->is_by_hand()) {  // as much as a run with the default budget
    validation_.repeat_calls(3, timed_.sampler());
    MetricList unreported;
    for (const Stopwatch stopwatch; stopwatch.seconds() < 1;) {
      timed_.undisturbed_samples(0, unreported);
    }
  }
  for (auto next = channel_->receive(); next && next->verb != "close"; next = channel_->receive()) {
    const double seconds = decimal_number(next->text("seconds")).value_or(0);
    if (next->verb == "repeat") {
      timed_.finish();
      validation_.repeat_calls(seconds, timed_.sampler());
      channel_->send("repeated");
    } else if (next->verb == "renew") {
      timed_.renew_inputs();
      JsonObject reply;
      timed_.report_method(reply, empty_loop);
      channel_->send("method", reply);
    } else {
      timed_.send_samples(seconds);
    }
  }
  timed_.finish();
  // Threads are counted last, since counting puts them to sleep, and they are then slow for a
  // moment.
  if (options_->is_first_process && known_threads() == 0 && has_had_other_threads()) {
    check_call_and_count_threads();
  }
  validation_.check_other_inputs_again();
}

void Measurement::report(JsonObject& ended) {
  const int threads = known_threads() > 0 ? known_threads() : counted_threads_;
  if (threads == several_threads) {
    ended.text("device", host::cpu_name() + ", several threads");
  } else if (reported_host_work || (threads > 0 && threads != device().facts().threads)) {
    ended.text("device", host::name_with_threads(threads));
  }
  if (const char* note = timed_.note()) notes_.emplace_back(note);
  ended.encoded("notes", json_strings(notes_));
  if (verifier_.reference() == nullptr) return;
  Strings fixed;
  for (const Array& array : *arrays_) {
    const bool has_varied = array.has_other_draws() && options_->wants_other_inputs();
    if (array.has_initial_values() && !has_varied) fixed.push_back(array.name());
  }
  const Strings& passed = validation_.passed();
  if (!errors_.empty()) ended.encoded("errors", errors_);
  ended.number("checked_calls", static_cast<double>(verifier_.checked_calls));
  ended.encoded("checked_inputs",
                json_strings(passed.empty() ? Strings{verifier_.declared().name} : passed));
  ended.encoded("fixed_inputs", json_strings(fixed));
}

}  // namespace paceline::detail
