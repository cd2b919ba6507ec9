#include "drivers/native.hpp"

#include "drivers/program_call.hpp"
#include "formats/json_fields.hpp"

namespace paceline {
namespace {

// --timeout does not cover references, but one that hangs must not hold up the run for good.
constexpr double reference_timeout_seconds = 3600;

// A running benchmark program; harness/core/channel.hpp is the other end.
class Server {
 public:
  Server(const Command& command, double timeout) try
      : child_(command.with({"serve"}), Link::side), timeout_(timeout) {
  } catch (const StartError& error) {
    throw CaseEnded(Status::failed, error.what());
  }

  void send(const Strings& words) {
    using namespace std::string_view_literals;
    child_.send(join(words, "\0"sv).append("\0\0"sv));
  }

  // The next reply. One that ends the case in any way but ok is thrown.
  Json receive() {
    const auto line =
        child_.read_line(after_seconds(in_reference_ ? reference_timeout_seconds : timeout_));
    if (!line) {
      const Exit exit = child_.wait(Clock::now());
      throw bad_end(in_reference_ ? "the reference" : "the benchmark", exit, child_.log().text());
    }
    // A message may quote bytes that are not UTF-8, which the parser would refuse.
    Json reply = Json::parse(Json::parse(dump_json(*line)).get<std::string>(), nullptr, false);
    if (!reply.contains("event")) {
      throw CaseEnded(Status::failed, "the benchmark wrote to descriptor 3, which paceline uses");
    }
    in_reference_ = reply["event"] == "reference";
    const std::string status = reply.value("status", "ok");
    if (status == "ok") return reply;
    const std::string message = reply.value("message", "");
    if (reply.value("bad_input", false)) throw InputRefused(message);
    if (status == "skipped") throw CaseEnded(Status::skipped, message);
    throw CaseEnded(status == "wrong" ? Status::wrong : Status::failed, message);
  }

  Json ask(const Strings& words) {
    send(words);
    return receive();
  }

  Child& child() { return child_; }

 private:
  Child child_;
  double timeout_;
  bool in_reference_ = false;
};

// All that decides what a case computes.
Strings case_request(const Program& program, const Task& task, std::uint64_t seed) {
  Strings words{"open", "benchmark=" + task.own_name, fmt::format("seed={}", seed)};
  for (const auto& [name, value] : task.id.params) {
    words.push_back(fmt::format("p.{}={}", name, to_string(value)));
    const bool is_setting =
        name == cache_param || (name == threads_param && task.id.backend == "omp");
    if (is_setting) words.push_back(words.back().substr(2));
  }
  if (!program.device.empty()) words.push_back("device=" + program.device);
  return words;
}

std::string reference_file(const Program& program, const Task& task, std::uint64_t seed) {
  if (program.reference_prefix.empty()) return "";
  CaseId id{.benchmark = task.own_name, .params = task.id.params};
  id.params.erase(cache_param);
  return fmt::format("{}-{}-{}", program.reference_prefix, digest(id.row()), seed);
}

void add_part_times(const Json& reply, std::vector<Metric>& metrics) {
  for (const char* part : {"upload", "kernel", "download"}) {
    if (reply.contains(part)) metrics.push_back({.name = part, .samples = reply[part]});
  }
}

class NativeSession : public Session {
 public:
  NativeSession(Program program, double timeout)
      : program_(std::move(program)), server_(program_.command, timeout) {
    // So that the two sides of a round start their devices at the same time.
    if (program_.slow_start) server_.send({"device", "device=" + program_.device});
  }

  void open(const Task& task, const Opening& opening) override {
    facts_ = {};
    once_ = opening.once;
    Strings words = case_request(program_, task, opening.seed);
    facts_.result.command = program_.command.with(words).with({"once=1"}).line();
    words.insert(
        words.end(),
        {fmt::format("check={:d}", opening.check), fmt::format("once={:d}", opening.once),
         fmt::format("audit={:d}", opening.audit), fmt::format("threshold={}", opening.threshold),
         fmt::format("batch={}", opening.method.batch),
         fmt::format("batch_seconds={}", batch_seconds(opening)), "clock=" + opening.method.clock,
         "reference_file=" + reference_file(program_, task, opening.seed)});
    Json reply = server_.ask(words);
    for (; reply["event"] != "ready"; reply = server_.receive()) {
      optional_field(reply, "device", facts_.result.device);
    }
    read_ready(reply);
    if (opening.audit && !facts_.result.spoilings) {
      throw CaseEnded(Status::failed, "audit: its harness is too old for that; build it again");
    }
  }

  Slice sample(double seconds) override {
    if (once_) return {{{.samples = {first_call_seconds_}}}};
    const CoreUse before = server_.child().core_use();
    const Json reply = server_.ask({"sample", fmt::format("seconds={}", seconds)});
    const CoreUse use = server_.child().core_use().since(before);
    facts_.method.is_one_thread = use.is_one_thread() && !program_.slow_start;
    Slice slice{.metrics = {Metric{}}, .queued_seconds = use.queued_seconds};
    required_field(reply, "samples", slice.metrics[0].samples);
    add_part_times(reply, slice.metrics);
    optional_field(reply, "throttled", slice.throttled);
    return slice;
  }

  void close() override {
    const Json reply = server_.ask({"close"});
    optional_field(reply, "bytes", facts_.result.bytes);
    optional_field(reply, "flops", facts_.result.flops);
    optional_field(reply, "footprint", facts_.result.footprint);
    optional_field(reply, "facts", facts_.result.facts);
    optional_field(reply, "shortest_possible", facts_.shortest_possible_seconds);
  }

  void rest() override {
    if (!program_.slow_start) server_.child().pause();  // OpenMP's threads spin; a GPU's host waits
  }

  std::string take_output() override { return std::exchange(server_.child().log(), {}).text(); }

 private:
  // Short batches let a round's median step over interruptions; a device needs longer ones.
  double batch_seconds(const Opening& opening) const {
    return opening.brief && !program_.slow_start ? 1e-4 : 1e-3;
  }

  void read_ready(const Json& reply) {
    Result& result = facts_.result;
    optional_field(reply, "verified", result.verified);
    for (const Json& each : reply.value("tolerances", Json::array())) {
      Tolerance& tolerance = result.tolerances.emplace_back();
      required_field(each, "array", tolerance.array);
      required_field(each, "relative", tolerance.relative);
      required_field(each, "absolute", tolerance.absolute);
    }
    add_part_times(reply, result.metrics);
    if (reply.contains("mismatches")) {
      result.metrics.push_back(
          {.name = "mismatches", .unit = "", .samples = {reply["mismatches"].get<double>()}});
    }
    optional_field(reply, "spoilings", result.spoilings);
    optional_field(reply, "first_call", first_call_seconds_);
    optional_field(reply, "batch", facts_.method.batch);
    optional_field(reply, "clock", facts_.method.clock);
    optional_field(reply, "empty_loop", facts_.empty_loop_seconds);
    optional_field(reply, "clock_step", facts_.clock_step_seconds);
  }

  Program program_;
  Server server_;
  bool once_ = false;
  double first_call_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Session> start_native_session(const Program& program, double timeout) {
  return std::make_unique<NativeSession>(program, timeout);
}

Json ask_native(const Command& command, const Strings& request, double timeout) {
  return Server(command, timeout).ask(request);
}

}  // namespace paceline
