#include "core/open_case.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/case_errors.hpp"
#include "core/registry.hpp"

namespace paceline::detail {
namespace {

const std::string param_prefix = "p.";

// compute-sanitizer sets the variable, also where a user starts it with a result's command.
bool is_sanitized(const Request& request) {
  return request.is_set("sanitize") || std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr;
}

}  // namespace

OpenCase::OpenCase(Channel& channel, Request request)
    : channel_(&channel), request_(std::move(request)), arrays_(is_sanitized(request_)) {
  timing.is_cold = request_.text("cache") == "cold";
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
  const Instance& instance = find_instance(request_.text("benchmark"), request_.text("p.type"));
  Device& opened = device({request_.text("device"), static_cast<int>(request_.number("threads"))});
  opened.recall_threads();
  channel_->send("device",
                 JsonObject().text("device", opened.facts().name).number("checks", checks_version));
  launched_portable = launched_replacement = false;
  reported_threads = 0;
  Case c(*this);
  instance.function(c);
  if (!measured_) throw std::runtime_error("the benchmark never calls c.run");
}

bool OpenCase::has_param(const std::string& name) const {
  return request_.fields.contains(param_prefix + name);
}

std::string OpenCase::param(const std::string& name) const {
  if (has_param(name)) return request_.text(param_prefix + name);
  std::string known;
  for (const auto& [key, value] : request_.fields) {
    if (!key.starts_with(param_prefix)) continue;
    known += (known.empty() ? "" : ", ") + key.substr(param_prefix.size());
  }
  throw std::runtime_error("no parameter \"" + name + "\"; it has " +
                           (known.empty() ? "none" : known) + ". Add one with .param");
}

Random OpenCase::random(const std::string& name) const {
  std::uint64_t seed = Random(std::strtoull(request_.text("seed").c_str(), nullptr, 10))();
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
  array.generate(fill, !arrays_.has_reference() && wants_other_inputs(request_), is_random);
}

void OpenCase::compute_reference(FunctionRef<> reference) {
  if (arrays_.has_reference() || measured_) {
    throw std::runtime_error("call c.reference once, before c.run");
  }
  arrays_.start_reference();
  reference_.emplace(arrays_, *channel_, reference, request_.text("reference_file"),
                     knows_right_outputs(request_));
  arrays_.end_reference();
}

void OpenCase::measure(FunctionRef<long> work, FunctionRef<long> empty_loop) {
  if (measured_) throw std::runtime_error("c.run is called twice; make the second a benchmark");
  measured_ = true;
  arrays_.start_run();
  try {
    Measurement measurement(*channel_, request_, arrays_, reference_ ? &*reference_ : nullptr,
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
  return std::max({flops.value_or(0) / facts.peak_flops, moved / facts.peak_cache_bytes,
                   uncached / facts.peak_memory_bytes});
}

}  // namespace paceline::detail
