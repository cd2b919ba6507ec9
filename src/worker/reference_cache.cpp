#include "worker/reference_cache.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace paceline {
namespace {

bool needs_private_folder(const Program& program) {
  return !program.reference_prefix.empty() && fs::path(program.reference_prefix).is_relative();
}

std::optional<PrivateFolder> try_private_folder(const fs::path& parent) try {
  if (parent.empty()) return std::nullopt;
  return PrivateFolder(parent);
} catch (const UserError&) {
  return std::nullopt;
}

}  // namespace

std::optional<PrivateFolder> place_references(Plan& plan) {
  remove_abandoned_folders(plan.reference_folder);
  if (std::ranges::none_of(plan.programs, needs_private_folder)) return std::nullopt;
  std::optional<PrivateFolder> folder = try_private_folder(plan.reference_folder);
  for (Program& program : plan.programs) {
    if (!needs_private_folder(program)) continue;
    program.reference_prefix = folder ? folder->path() / program.reference_prefix : fs::path();
  }
  return folder;
}

}  // namespace paceline
