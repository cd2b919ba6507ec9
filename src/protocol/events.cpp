#include "protocol/events.hpp"

#include "model/error.hpp"
#include "model/masking.hpp"
#include "model/secrets.hpp"

namespace paceline {

void rethrow(const event::Failed& failed) {
  if (failed.is_bad_input) throw UserError("{}", failed.error);
  throw std::runtime_error(failed.error);
}

void mask_secrets(event::Prepared& prepared) {
  for (CaseId& id : prepared.cases) mask_secrets(id);
  for (Result& failure : prepared.failures) mask_secrets(failure);
  mask_secrets(prepared.toolchain);
  Settings builds;
  for (const auto& [program, identity] : prepared.builds) builds[masked_name(program)] += identity;
  prepared.builds = std::move(builds);
  mask_secrets(prepared.comparison);
}

EventSink masking(EventSink next) {
  return [next = std::move(next)](Event event) {
    on_event(
        event, [](event::Prepared& prepared) { mask_secrets(prepared); },
        [](event::OnMachine& on) { mask_secrets(on.machine.environment); },
        [](event::Measured& measured) { mask_secrets(measured.result); },
        [](event::Judged& judged) { mask_secrets(judged.verdict); },
        [](event::Warning& warning) { warning.text = masked(warning.text); },
        [](event::Note& note) { note.text = masked(note.text); },
        [](event::Bisected& bisected) {
          mask_secrets(bisected.comparison);
          bisected.conclusion = masked(bisected.conclusion);
        },
        [](event::Failed& failed) { failed.error = masked(failed.error); });
    next(std::move(event));
  };
}

}  // namespace paceline
