#include "core/trial.hpp"

#include <algorithm>
#include <functional>

#include "core/audit.hpp"
#include "core/clock.hpp"
#include "core/outcome.hpp"
#include "core/reference.hpp"
#include "core/registry.hpp"
#include "core/round_trips.hpp"

namespace paceline::detail {
namespace {

const std::string param_prefix = "p.";

// Up to three samples: one will do for a transfer that takes long.
std::string time_transfer(FunctionRef<> transfer) {
  std::vector<double> samples{host_seconds(transfer)};
  while (samples.size() < 3 && samples.back() < 0.02) samples.push_back(host_seconds(transfer));
  return json_numbers(samples);
}

void require_work_as_labelled() {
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

}  // namespace

Trial::Trial(Channel& channel, Request request)
    : channel_(&channel), request_(std::move(request)), checking_(request_.text("check") != "0") {}

bool Trial::run() {
  std::string status = "ok";
  JsonObject ended;
  try {
    call_benchmark();
    if (bytes) ended.number("bytes", *bytes);
    if (flops) ended.number("flops", *flops);
    if (!host_timer && !includes_transfers) ended.number("footprint", arrays_.bytes());
    ended.encoded("facts", facts.json());
    ended.number("shortest_possible", shortest_possible_seconds());
  } catch (const std::exception& error) {
    status = "failed";
    if (dynamic_cast<const WrongAnswer*>(&error)) status = "wrong";
    if (dynamic_cast<const Skipped*>(&error)) status = "skipped";
    if (dynamic_cast<const BadInput*>(&error)) ended.flag("bad_input", true);
    ended.text("message", error.what());
  }
  channel_->send("ended", ended.text("status", status));
  return status == "ok" || status == "skipped";
}

void Trial::call_benchmark() {
  const Instance& instance = find_instance(request_.text("benchmark"), request_.text("p.type"));
  Device& opened = device({request_.text("device"), static_cast<int>(request_.number("threads"))});
  opened.recall_threads();
  channel_->send("device", JsonObject().text("device", opened.facts().name));
  launched_portable = launched_replacement = false;
  Case c(*this);
  instance.function(c);
  if (!measured_) throw std::runtime_error("the benchmark never calls c.run");
}

bool Trial::has_param(const std::string& name) const {
  return request_.fields.contains(param_prefix + name);
}

std::string Trial::param(const std::string& name) const {
  if (has_param(name)) return request_.text(param_prefix + name);
  std::string known;
  for (const auto& [key, value] : request_.fields) {
    if (!key.starts_with(param_prefix)) continue;
    known += (known.empty() ? "" : ", ") + key.substr(param_prefix.size());
  }
  throw std::runtime_error("no parameter \"" + name + "\"; it has " +
                           (known.empty() ? "none" : known) + ". Add one with .param");
}

Random Trial::random(const std::string& name) const {
  std::uint64_t seed = Random(std::strtoull(request_.text("seed").c_str(), nullptr, 10))();
  for (const char letter : name) seed = Random(seed + static_cast<unsigned char>(letter))();
  return Random(seed);
}

Array& Trial::add_array(const std::string& name, long count, Element element, Role role) {
  if (measured_ || (has_reference_ && role != Role::scratch && role != Role::input)) {
    throw std::runtime_error("declare " + name + " before c.reference and c.run");
  }
  return arrays_.add(name, count, element, role, random(name));
}

void Trial::compute_reference(FunctionRef<> reference) {
  if (has_reference_ || measured_) throw std::runtime_error("call c.reference once, before c.run");
  has_reference_ = true;
  if (!checking_) return;
  arrays_.allocate();
  channel_->send("reference");
  find_expected_values(arrays_, reference, request_.text("reference_file"));
  channel_->send("reference_done");
}

double Trial::first_call(FunctionRef<long> work) {
  arrays_.make_fresh();
  for (Array& array : arrays_) {
    if (checking_ && array.role() == Role::input) array.initial_checksum();
  }
  double seconds = 0;
  if (host_timer) {
    seconds = host_timer->time(work, 1);
  } else if (includes_transfers) {
    seconds = RoundTrips(arrays_, work, calls).make();
  } else {
    seconds = host_seconds([&] {
      work(1);
      device().finish();
    });
  }
  require_work_as_labelled();
  return seconds;
}

void Trial::verify(JsonObject& ready) {
  arrays_.check_inputs();
  arrays_.download();
  if (!has_reference_) return;
  if (const double threshold = request_.number("threshold"); threshold > 0) {
    ready.number("mismatches", static_cast<double>(arrays_.count_mismatches(threshold)));
    return;
  }
  arrays_.check_outputs();
  Texts tolerances;
  for (const Array& array : arrays_) {
    if (!array.is_checked()) continue;
    JsonObject tolerance;
    tolerance.text("array", array.name()).number("relative", array.tolerance().relative);
    tolerances.push_back(tolerance.number("absolute", array.tolerance().absolute).json());
  }
  ready.flag("verified", true).encoded("tolerances", json_array(tolerances));
}

long Trial::audit() {
  if (has_reference_) return audit_outputs(arrays_);
  if (std::ranges::none_of(arrays_, std::mem_fn(&Array::is_checked))) return 0;
  throw std::runtime_error("audit: no spoiling can be caught without a c.reference");
}

void Trial::time_transfers(JsonObject& ready) {
  if (device().facts().is_host || host_timer || includes_transfers) return;
  if (std::ranges::any_of(arrays_, std::mem_fn(&Array::is_checked))) {
    ready.encoded("download", time_transfer([&] { arrays_.download(); }));
  }
  if (std::ranges::any_of(arrays_, std::mem_fn(&Array::has_initial_values))) {
    ready.encoded("upload", time_transfer([&] { arrays_.upload(); }));
  }
}

Method Trial::choose_method(FunctionRef<long> work, Sampler& sampler) const {
  if (host_timer) return {host_timer->warm_up(work)};
  if (includes_transfers) return {1};
  const auto batch = static_cast<long>(request_.number("batch"));
  if (batch > 0) return {batch, request_.text("clock") == "device"};
  return sampler.calibrate(request_.number("batch_seconds", 1e-3));
}

void Trial::measure(FunctionRef<long> work, FunctionRef<long> empty_loop) {
  if (measured_) throw std::runtime_error("c.run is called twice; make the second a benchmark");
  measured_ = true;
  const auto per_call = [&](double seconds) { return seconds / static_cast<double>(calls); };

  JsonObject ready;
  ready.number("first_call", per_call(first_call(work)));
  if (checking_) verify(ready);
  if (checking_ && request_.text("audit") == "1") {
    ready.number("spoilings", static_cast<double>(audit()));
  }
  if (request_.text("once") == "1") {
    channel_->send("ready",
                   ready.number("batch", static_cast<double>(calls)).text("clock", "host"));
    channel_->receive();
    return;
  }

  if (checking_) time_transfers(ready);
  Sampler sampler(arrays_, work, is_cold());
  const Method method = choose_method(work, sampler);
  if (checking_) {
    ready.number("empty_loop", per_call(empty_loop_seconds(empty_loop, method.batch)));
    const double step = method.device_clock ? 32e-9 : clock_step_seconds();
    ready.number("clock_step", per_call(step / static_cast<double>(method.batch)));
  }
  ready.number("batch", static_cast<double>(method.batch));
  channel_->send("ready", ready.text("clock", method.device_clock ? "device" : "host"));
  serve_samples(work, sampler, method);
}

void Trial::serve_samples(FunctionRef<long> work, Sampler& sampler, const Method& method) {
  for (auto next = channel_->receive(); next && next->verb == "sample";
       next = channel_->receive()) {
    const double seconds = next->number("seconds");
    const Stopwatch stopwatch;
    std::vector<double> samples;
    RoundTrips round_trips(arrays_, work, calls);
    const auto next_sample = [&]() -> std::optional<double> {
      if (includes_transfers) return round_trips.make();
      if (!host_timer) return sampler.sample(method);
      arrays_.restore();
      return host_timer->sample(work);
    };
    while (samples.empty() || (stopwatch.seconds() < seconds && samples.size() < 200)) {
      const std::optional<double> sample = next_sample();
      if (!sample) throw std::runtime_error("the device's clock keeps disagreeing with the host's");
      samples.push_back(*sample / static_cast<double>(calls));
    }
    JsonObject reply;
    reply.encoded("samples", json_numbers(samples)).flag("throttled", device().is_throttled());
    if (includes_transfers) round_trips.report_parts(reply);
    channel_->send("samples", reply);
  }
}

double Trial::shortest_possible_seconds() const {
  const DeviceFacts& facts = device().facts();
  // What fits the cache may come from there on every call; the rest must come from memory.
  const double moved = bytes.value_or(0);
  const double uncached = std::min(moved, arrays_.bytes()) - static_cast<double>(facts.cache_bytes);
  return std::max({flops.value_or(0) / facts.peak_flops, moved / facts.peak_cache_bytes,
                   uncached / facts.peak_memory_bytes});
}

}  // namespace paceline::detail
