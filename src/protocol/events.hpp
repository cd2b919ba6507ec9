// What carrying out a job reports, as it goes. Events flow one way, and nothing answers them.
#pragma once

#include <functional>
#include <variant>

#include "model/comparison.hpp"

namespace paceline {

namespace event {

// The programs are built, and this is what will be measured.
struct Prepared {
  std::vector<CaseId> cases;  // the plan's tasks or pairs, which an `index` below counts
  double budget = 0;
  Settings builds;  // what each program is known by, so that --resume notices a change

  // Of a run.
  std::vector<Result> failures;  // cases that cannot be measured
  Settings toolchain;
  std::string revision;

  // Of a comparison: its header, and the cases that are settled without measuring.
  Comparison comparison;
};

struct OnMachine {
  Machine machine;
};

struct Started {
  std::size_t index = 0;
};

// A later one with the same index takes its place.
struct Measured {
  std::size_t index = 0;
  Result result;
};

struct Judged {
  std::size_t index = 0;
  CaseVerdict verdict;
  bool final = true;
};

// It belongs in the record.
struct Warning {
  std::string text;
};

// It is only for the console.
struct Note {
  std::string text;
};

// Files that programs turn out to run, by path, each with what it is known by: nothing, if the
// program has just written it.
struct UsedCode {
  Settings identities;
};

struct Bisected {
  std::string conclusion;  // some lines of text
  Comparison comparison;   // the culprit against its parent; BAD against GOOD if there is none
};

struct Cleaned {
  std::uintmax_t bytes = 0;
};

// Slurm has accepted the job.
struct Submitted {};

// The last event of another paceline, which has done its work or has not.
struct Finished {};
struct Failed {
  std::string error;
  bool is_bad_input = false;
};

// A moment has passed without news.
struct Idle {};

}  // namespace event

using Event =
    std::variant<event::Prepared, event::OnMachine, event::Started, event::Measured, event::Judged,
                 event::Warning, event::Note, event::UsedCode, event::Bisected, event::Cleaned,
                 event::Submitted, event::Finished, event::Failed, event::Idle>;

using EventSink = std::function<void(Event)>;

// Calls the one of the handlers that takes the event's type, if there is one.
template <typename AnyEvent, typename... Handlers>
void on_event(AnyEvent& event, const Handlers&... handlers) {
  const auto call = [](auto& held, const auto& handler) {
    if constexpr (std::is_invocable_v<decltype(handler), decltype(held)>) handler(held);
  };
  std::visit([&](auto& held) { (call(held, handlers), ...); }, event);
}

// As a UserError if it was one.
[[noreturn]] void rethrow(const event::Failed& failed);

void mask_secrets(event::Prepared& prepared);

// Programs get the real values of secrets. `next` sees only masks.
EventSink masking(EventSink next);

}  // namespace paceline
