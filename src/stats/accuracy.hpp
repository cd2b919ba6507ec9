// Whether one side of a comparison is clearly less accurate than the other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

// Of the outputs that both sides have, the one that has lost the most. Empty if another order of
// the same operations, or chance, could explain each difference.
std::optional<AccuracyLoss> find_accuracy_loss(const std::vector<OutputError>& base,
                                               const std::vector<OutputError>& next);

std::string accuracy_note(const AccuracyLoss& loss);

}  // namespace paceline
