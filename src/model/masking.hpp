// Puts masks in place of the secrets in results, verdicts and records. Numbers stay as they are.
#pragma once

#include "model/comparison.hpp"

namespace paceline {

// Each learns the secrets that it meets, so that different ones get different masks.
void mask_secrets(Settings& settings);
void mask_secrets(CaseId& id);
void mask_secrets(Result& result);
void mask_secrets(CaseVerdict& verdict);
void mask_secrets(Run& run);
void mask_secrets(Comparison& comparison);
void mask_secrets(Record& record);

template <typename Held>
Held with_secrets_masked(Held held) {
  mask_secrets(held);
  return held;
}

}  // namespace paceline
