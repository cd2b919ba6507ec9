#include "kinds/cpp/driver/messages.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "backends/backend.hpp"
#include "formats/json_fields.hpp"
#include "formats/result_json.hpp"
#include "formats/sanitizer_reports.hpp"
#include "process/child.hpp"

namespace paceline {
namespace {

constexpr std::array<std::string_view, 3> call_state_names{"batch", "fresh", "new-inputs"};

CallState call_state_named(const std::string& name) {
  const auto* found = std::ranges::find(call_state_names, name);
  if (found == call_state_names.end())
    throw CaseEnded(Status::failed, "its harness is newer than this paceline; upgrade paceline");
  return static_cast<CallState>(found - call_state_names.begin());
}

// The harness adds to this name for its references on other inputs.
std::string reference_file(const Program& program, const Task& task, std::uint64_t seed) {
  if (program.reference_prefix.empty()) return "";
  const CaseId id{.benchmark = task.own_name, .params = task.id.params};
  return fmt::format("{}-{}-{}", program.reference_prefix, digest(id.row()), seed);
}

// CUDA reports these at a later call, and not where the kernel made them.
bool is_cuda_memory_fault(const std::string& message) {
  constexpr std::array errors{"cudaErrorIllegalAddress",      "cudaErrorMisalignedAddress",
                              "cudaErrorInvalidAddressSpace", "cudaErrorIllegalInstruction",
                              "cudaErrorHardwareStackError",  "cudaErrorLaunchFailure"};
  return std::ranges::any_of(
      errors, [&](const char* error) { return message.find(error) != std::string::npos; });
}

// A harness that does not list what it ignored knows one option at most: an audit, which it counts.
void require_known_options(const Json& ready, const Settings& options) {
  for (const auto& [name, value] : options) {
    const bool is_known = ready.contains("unknown_options")
                              ? std::ranges::count(ready["unknown_options"], Json(name)) == 0
                              : name == "audit" && ready.contains("spoilings");
    if (is_known) continue;
    throw CaseEnded(Status::failed, name + ": its harness is too old for that; build it again");
  }
}

void read_check(const Json& reply, const OpenOptions& options, Result& result) {
  optional_field(reply, "verified", result.verified);
  for (const Json& each : reply.value("tolerances", Json::array())) {
    Tolerance& tolerance = result.tolerances.emplace_back();
    required_field(each, "array", tolerance.array);
    required_field(each, "relative", tolerance.relative);
    required_field(each, "absolute", tolerance.absolute);
  }
  optional_field(reply, "spoilings", result.spoilings);
  if (options.check) require_known_options(reply, options.harness_options);

  if (!result.verified) return;
  if (!checks_later_calls(reply)) result.doubts.push_back(Doubt::of(Doubt::Code::old_harness));
  if (!checks_later_calls(reply) || options.once) result.checked_calls = 1;
}

constexpr double addr2line_seconds = 20;

// Frames that follow each other in one file.
struct FramesInFile {
  std::string file;
  Strings addresses;
};

std::vector<FramesInFile> frames_by_file(const Json& crash, const fs::path& executable) {
  std::vector<FramesInFile> groups;
  for (const Json& frame : crash.value("frames", Json::array())) {
    std::string file = frame.value("file", "");
    if (file.starts_with("/lib") || file.starts_with("/usr/lib")) continue;
    if (file.empty()) file = executable;
    if (groups.empty() || groups.back().file != file) groups.push_back({file});
    groups.back().addresses.push_back(frame.value("address", "0"));
  }
  return groups;
}

}  // namespace

Strings case_request(const Program& program, const Task& task, const OpenOptions& options) {
  Strings words{"open", "benchmark=" + task.own_name, fmt::format("seed={}", options.seed)};
  for (const auto& [name, value] : task.id.params) {
    words.push_back(fmt::format("p.{}={}", name, to_string(value)));
    const bool is_setting =
        (name == cache_param && !task.declares_cache) ||
        (name == threads_param && backend_is(task.id.backend, &Backend::has_threads));
    if (is_setting) words.push_back(words.back().substr(2));
  }
  if (!program.device.empty()) words.push_back("device=" + program.device);
  if (program.shares_gpu) words.emplace_back("shared_gpu=1");
  if (options.method.holds_inputs) words.emplace_back("hold=1");
  if (options.method.holds_formulas) words.emplace_back("hold_formulas=1");
  if (options.sanitize) words.emplace_back("sanitize=1");
  for (const auto& [name, value] : options.harness_options) {
    words.push_back(fmt::format("{}={}", name, value));
  }
  return words;
}

Strings method_request(const Program& program, const Task& task, const OpenOptions& options) {
  // Short batches let a round's median step over interruptions; a device needs longer ones.
  const double batch_seconds = options.brief && !program.slow_start ? 1e-4 : 1e-3;
  const Method& method = options.method;
  Strings words{fmt::format("check={:d}", options.check),
                fmt::format("once={:d}", options.once),
                fmt::format("batch={}", method.batch),
                fmt::format("batch_seconds={}", batch_seconds),
                "clock=" + method.clock,
                "reference_file=" + reference_file(program, task, options.seed)};
  if (options.check) return words;
  words.push_back(
      fmt::format("state={}", call_state_names.at(static_cast<std::size_t>(method.state))));
  words.push_back("carry=" + method.carry);
  if (method.clock == "device" && !method.without_gaps) words.emplace_back("without_gaps=0");
  return words;
}

Strings first_sight_request(const Program& program, const Task& task, OpenOptions options,
                            const Method& method) {
  options.check = false;
  options.method = method;
  options.method.state = CallState::new_inputs;
  Strings words = case_request(program, task, options);
  std::ranges::copy(method_request(program, task, options), std::back_inserter(words));
  words.emplace_back("first_sight=1");
  return words;
}

Json parse_reply(const std::string& line) {
  // A message may quote bytes that are not UTF-8, which the parser would refuse.
  Json reply = Json::parse(Json::parse(dump_json(line)).get<std::string>(), nullptr, false);
  return reply.contains("event") ? reply : Json();
}

void require_ok(const Json& reply) {
  const std::string status = reply.value("status", "ok");
  if (status == "ok") return;
  std::string message = reply.value("message", "");
  if (reply.value("bad_input", false)) throw InputRefused(message);
  if (status == "skipped") throw CaseEnded(Status::skipped, message);
  if (is_cuda_memory_fault(message)) message += "; `paceline run --sanitize` finds the line";
  throw CaseEnded(status == "wrong" ? Status::wrong : Status::failed, message);
}

bool checks_later_calls(const Json& reply) {
  return reply.value("checks", 1) >= 2;
}

void read_method(const Json& reply, CaseFacts& facts) {
  optional_field(reply, "batch", facts.method.batch);
  optional_field(reply, "clock", facts.method.clock);
  facts.method.without_gaps = reply.value("without_gaps", false);
  facts.method.state = call_state_named(reply.value("state", "batch"));
  optional_field(reply, "empty_loop", facts.empty_loop_seconds);
  optional_field(reply, "clock_step", facts.clock_step_seconds);
  optional_field(reply, "launch_floor", facts.result.details.launch_floor);
  optional_field(reply, "level", facts.result.details.level);
}

void read_ready(const Json& reply, const OpenOptions& options, CaseFacts& facts) {
  Result& result = facts.result;
  read_check(reply, options, result);
  add_metrics(reply, result.metrics);
  read_method(reply, facts);
  optional_field(reply, "kernels", result.details.kernels);
  optional_field(reply, "carry", facts.method.carry);
  facts.method.wants_one_process = reply.value("one_process", reply.contains("spoilings"));
  facts.method.holds_inputs = options.method.holds_inputs;
  facts.method.holds_formulas = options.method.holds_formulas;
}

void read_ended(const Json& reply, CaseFacts& facts) {
  Result& result = facts.result;
  optional_field(reply, "device", result.device);
  optional_field(reply, "bytes", result.bytes);
  optional_field(reply, "flops", result.flops);
  optional_field(reply, "footprint", result.footprint);
  optional_field(reply, "facts", result.facts);
  optional_field(reply, "shortest_possible", facts.shortest_possible_seconds);
  optional_field(reply, "checked_calls", result.checked_calls);
  optional_field(reply, "checked_inputs", result.checked_inputs);
  optional_field(reply, "fixed_inputs", result.fixed_inputs);
  optional_field(reply, "errors", result.details.errors);
  optional_field(reply, "precision", result.details.precision);
  optional_field(reply, "arithmetic", result.details.arithmetic);
  std::vector<Doubt> notes;
  optional_field(reply, "notes", notes);
  result.doubts.insert(result.doubts.end(), notes.begin(), notes.end());
}

void add_metrics(const Json& reply, std::vector<Metric>& metrics) {
  for (const Json& each : reply.value("metrics", Json::array())) {
    from_json(each, metrics.emplace_back());
  }
  // An earlier harness has a field for each of these, in seconds.
  for (const char* part : {"upload", "kernel", "download"}) {
    if (reply.contains(part)) metrics.push_back({.name = part, .samples = reply[part]});
  }
}

std::string at_crashed_line(const Json& crash, const fs::path& executable) {
  const Clock::time_point deadline = after_seconds(addr2line_seconds);
  for (const auto& [file, addresses] : frames_by_file(crash, executable)) {
    const Command command{{"addr2line", "--inlines", "-e", file}};
    const Finished found = run_tool(command.with(addresses), deadline);
    std::string place = at_users_line(split(found.output, '\n'));
    if (!place.empty()) return place;
  }
  return "";
}

}  // namespace paceline
