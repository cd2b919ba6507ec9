// Puts masks in place of the secrets in results, verdicts and records. Numbers stay as they are.
#pragma once

#include "protocol/events.hpp"

namespace paceline {

// Each learns the secrets that it meets, so that different ones get different masks.
void mask_secrets(CaseId& id);
void mask_secrets(Result& result);
void mask_secrets(CaseVerdict& verdict);
void mask_secrets(Run& run);
void mask_secrets(Comparison& comparison);
void mask_secrets(Record& record);
void mask_secrets(Agenda& agenda);

template <typename Held>
Held with_secrets_masked(Held held) {
  mask_secrets(held);
  return held;
}

// Programs get the real values. Whoever listens behind this sees only masks.
class MaskingListener : public Forwarder {
 public:
  using Forwarder::Forwarder;

  void on_agenda(const Agenda& agenda) override;
  bool wants(const CaseId& id) const override;
  void on_machine(const Machine& machine) override;
  void on_result(std::size_t index, const Result& result) override;
  void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override;
  void on_warning(const std::string& text) override;
  void on_note(const std::string& text) override;
};

}  // namespace paceline
