// When a GPU counts as busy with other work, and how long a case waits for it. paceline-worker
// applies the same limits.
#pragma once

namespace paceline::detail {

inline constexpr double most_share_of_other_work = 0.02;
inline constexpr double idle_gpu_patience_seconds = 2;

inline constexpr const char* busy_gpu_message =
    "another process keeps using the GPU, and its work would count in the time; stop it, choose "
    "another GPU, or accept a flagged time with --shared-gpu";

}  // namespace paceline::detail
