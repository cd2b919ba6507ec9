// Keeps other work on an NVIDIA GPU out of the times where the harness's own watch cannot: for
// programs that have no harness, and under MPS, where processes run side by side and no launch
// waits.
#include <algorithm>
#include <bit>

#include "core/busy_gpu.hpp"
#include "drivers/driver.hpp"
#include "drivers/session.hpp"
#include "worker/gpu_watch.hpp"

namespace paceline {
namespace {

class WatchedSession : public ForwardingSession {
 public:
  WatchedSession(std::unique_ptr<Session> session, const Program& program,
                 std::shared_ptr<GpuWatchState> shared)
      : ForwardingSession(std::move(session)),
        shared_(std::move(shared)),
        uses_harness_(driver_of(program).uses_harness),
        may_share_(program.shares_gpu) {}

  void open(const Task& task, const OpenOptions& options) override {
    session_->open(task, options);
    // All cases of a native program have one device.
    const auto [known, is_new] =
        shared_->to_watch.try_emplace({task.program, uses_harness_ ? "" : task.id.name()});
    gpus_ = &known->second;
    if (is_new && uses_harness_ && !options.once) *gpus_ = gpus_used_under_mps();
    has_unknown_gpus_ = is_new && !uses_harness_ && !options.once;
    is_in_round_ = options.brief && !options.check;
    kept_state_ = GpuState::idle;
    kept_slices_ = &shared_->kept_slices[{task.program, is_in_round_ ? "" : task.id.name()}];
  }

  Slice sample(double seconds) override {
    std::optional<Clock::time_point> deadline;
    for (;;) {
      const Clock::time_point start = Clock::now();
      auto [slice, needs_a_look_before] = take_slice(seconds);
      const double sample_seconds =
          seconds_since(start) / static_cast<double>(slice.metrics.front().samples.size());
      const GpuState state = is_look_due() ? look(sample_seconds) : GpuState::idle;
      if (state == GpuState::idle && needs_a_look_before) continue;
      if (state != GpuState::busy || may_share_) return kept(std::move(slice), state);

      if (!deadline) deadline = after_seconds(detail::idle_gpu_patience_seconds);
      wait_until_idle(*deadline, sample_seconds);
      slice.is_cut_short = true;
      // A round is dropped whole, since its sides must follow each other closely.
      if (is_in_round_) return slice;
    }
  }

 private:
  // No look can come before a case's first slice, which shows the GPUs to look at. So that slice
  // does not count if another process was there: its work may have ended meanwhile.
  std::pair<Slice, bool> take_slice(double seconds) {
    if (!std::exchange(has_unknown_gpus_, false)) return {session_->sample(seconds), false};
    Slice slice;
    const GpuUse use = gpu_use_during([&] { slice = session_->sample(seconds); });
    *gpus_ = use.gpus;
    return {slice, use.was_shared};
  }

  // Any run of over half of the slices has one of numbers 1, 2, 4, 8 and so on.
  bool is_look_due() const {
    if (gpus_->empty() || kept_state_ != GpuState::idle) return false;
    return std::has_single_bit(*kept_slices_ + 1) ||
           (is_in_round_ && shared_->monitor.can_afford_a_look());
  }

  GpuState look(double sample_seconds) { return shared_->monitor.look(*gpus_, sample_seconds); }

  // Later slices get the flag too, since the caller may drop this one.
  Slice kept(Slice slice, GpuState state) {
    ++*kept_slices_;
    kept_state_ = std::max(kept_state_, state);
    if (kept_state_ == GpuState::busy) slice.shared_gpu = true;
    slice.unwatched_gpu = kept_state_ == GpuState::unknown;
    return slice;
  }

  void wait_until_idle(Clock::time_point deadline, double sample_seconds) {
    while (Clock::now() < deadline) {
      if (look(sample_seconds) == GpuState::idle) return;
    }
    throw CaseEnded(Status::failed, detail::busy_gpu_message);
  }

  std::shared_ptr<GpuWatchState> shared_;
  bool uses_harness_;
  bool may_share_;

  // Of the open case.
  Gpus* gpus_ = nullptr;
  bool has_unknown_gpus_ = false;
  bool is_in_round_ = false;
  GpuState kept_state_ = GpuState::idle;  // the worst that a kept slice has met
  std::size_t* kept_slices_ = nullptr;
};

}  // namespace

std::unique_ptr<Session> with_gpu_watch(std::unique_ptr<Session> session, const Program& program,
                                        std::shared_ptr<GpuWatchState> shared) {
  if (!Nvml::is_installed()) return session;
  return std::make_unique<WatchedSession>(std::move(session), program, std::move(shared));
}

}  // namespace paceline
