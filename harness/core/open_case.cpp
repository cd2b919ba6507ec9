#include "core/open_case.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/case_errors.hpp"
#include "core/registry.hpp"
#include "tolerance/accuracy.hpp"
#include "tolerance/precisions.hpp"

namespace paceline::detail {
namespace {

// compute-sanitizer sets the variable, also where a user starts it with a result's command.
bool is_sanitized(const Options& options) {
  return options.sanitize || std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr;
}

}  // namespace

OpenCase::OpenCase(Channel& channel, Request request)
    : channel_(&channel), options_(std::move(request)), arrays_(is_sanitized(options_)) {
  timing.is_cold = options_.is_cold;
}

bool OpenCase::run() {
  try {
    call_benchmark();
  } catch (const std::exception& error) {
    return end(error);
  }
  if (has_ended_) return false;  // the benchmark has caught the exception
  if (bytes) ended_.number("bytes", *bytes);
  if (flops) ended_.number("flops", *flops);
  if (!timing.host_timer && !timing.includes_transfers) ended_.number("footprint", arrays_.bytes());
  ended_.encoded("facts", facts.json());
  report_precisions(arrays_, ended_);
  ended_.number("shortest_possible", shortest_possible_seconds());
  channel_->send("ended", ended_.text("status", "ok"));
  return true;
}

bool OpenCase::end(const std::exception& error) {
  if (std::exchange(has_ended_, true)) return false;
  std::string status = "failed";
  if (dynamic_cast<const WrongAnswer*>(&error)) status = "wrong";
  if (dynamic_cast<const Skipped*>(&error)) status = "skipped";
  JsonObject ended;
  if (dynamic_cast<const BadInput*>(&error)) ended.flag("bad_input", true);
  channel_->send("ended", ended.text("message", error.what()).text("status", status));
  return status == "skipped";
}

void OpenCase::call_benchmark() {
  const Instance& instance =
      find_instance(options_.benchmark, has_param("type") ? param("type") : "");
  Device& opened = device({options_.device, options_.threads});
  opened.recall_threads();
  channel_->send("device",
                 JsonObject().text("device", opened.facts().name).number("checks", checks_version));
  launched_portable = launched_replacement = reported_host_work = false;
  reported_threads = 0;
  Case c(*this);
  instance.function(c);
  if (!measured_) throw std::runtime_error("the benchmark never calls c.run");
}

bool OpenCase::has_param(const std::string& name) const {
  return options_.params.contains(name);
}

std::string OpenCase::param(const std::string& name) const {
  if (has_param(name)) return options_.params.at(name);
  std::string known;
  for (const auto& [key, value] : options_.params) known += (known.empty() ? "" : ", ") + key;
  throw std::runtime_error("no parameter \"" + name + "\"; it has " +
                           (known.empty() ? "none" : known) + ". Add one with .param");
}

Random OpenCase::random(const std::string& name) const {
  std::uint64_t seed = Random(options_.seed)();
  for (const char letter : name) seed = Random(seed + static_cast<unsigned char>(letter))();
  return Random(seed);
}

Array& OpenCase::add_array(const std::string& name, long count, const ElementType& type,
                           Role role) {
  if (measured_ || (arrays_.has_reference() && role != Role::scratch && role != Role::input)) {
    throw std::runtime_error("declare " + name + " before c.reference and c.run");
  }
  return arrays_.add(name, count, type, role, random(name));
}

void OpenCase::generate(Array& array, FunctionRef<void*, Random> fill, bool is_random) {
  array.generate(fill, !arrays_.has_reference() && options_.wants_other_inputs(), is_random);
}

void OpenCase::name_precision(NamedPrecision precision) {
  if (measured_) throw std::runtime_error("call c.precision before c.run");
  arrays_.named_precision = precision;
}

void OpenCase::add_test(const std::vector<Array*>& arrays, std::unique_ptr<OwnTest> test) {
  if (measured_ || arrays_.has_reference()) {
    throw std::runtime_error("call c.check before c.reference and c.run");
  }
  for (Array* array : arrays) {
    if (!array->is_checked()) {
      throw std::runtime_error("c.check is for results: declare " + array->name() +
                               " with c.output or c.in_out, or read it as " + array->name() +
                               "[i]");
    }
    array->leave_to_own_test();
  }
  own_tests_.add(arrays, std::move(test));
}

void OpenCase::compute_reference(FunctionRef<> reference) {
  if (arrays_.has_reference() || measured_) {
    throw std::runtime_error("call c.reference once, before c.run");
  }
  arrays_.start_reference();
  reference_.emplace(arrays_, own_tests_, *channel_, reference, options_.reference_file,
                     options_.carried_digest() != 0);
  arrays_.end_reference();
}

void OpenCase::measure(FunctionRef<long> work, FunctionRef<long> empty_loop) {
  if (measured_) throw std::runtime_error("c.run is called twice; make the second a benchmark");
  if (!own_tests_.empty() && !reference_) {
    for (const Array* array : arrays_.checked()) {
      if (array->has_own_test()) continue;
      throw std::runtime_error("nothing checks " + array->name() +
                               "; give it to c.check, add a c.reference, or make it c.scratch");
    }
    compute_reference([] {});
  }
  measured_ = true;
  arrays_.start_run();
  try {
    Measurement measurement(*channel_, options_, arrays_, reference_ ? &*reference_ : nullptr,
                            timing, work);
    measurement.run(empty_loop);
    measurement.report(ended_);
  } catch (const WrongAnswer& wrong) {
    end(wrong);  // now: a benchmark that has threads may not survive the exception
    throw;
  }
}

double OpenCase::shortest_possible_seconds() const {
  const DeviceFacts& facts = device().facts();
  // What fits the cache may come from there on every call; the rest must come from memory.
  const double moved = bytes.value_or(0);
  const double uncached = std::min(moved, arrays_.bytes()) - static_cast<double>(facts.cache_bytes);
  const std::vector<std::string> types = arithmetic_types(arrays_);
  const double peak = device().peak_flops_of(types.empty() ? "f32" : types.back());
  return std::max({flops.value_or(0) / peak, moved / facts.peak_cache_bytes,
                   uncached / facts.peak_memory_bytes});
}

}  // namespace paceline::detail
