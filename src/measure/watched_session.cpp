#include "measure/watched_session.hpp"

#include <bit>

#include "core/busy_gpu.hpp"
#include "measure/used_gpus.hpp"

namespace paceline {
namespace {

class WatchedSession : public Session {
 public:
  WatchedSession(std::unique_ptr<Session> session, const Program& program,
                 std::shared_ptr<GpuKnowledge> knowledge)
      : session_(std::move(session)),
        knowledge_(std::move(knowledge)),
        is_native_(program.driver == native_driver),
        may_share_(program.shares_gpu) {}

  void open(const Task& task, const Opening& opening) override {
    session_->open(task, opening);
    // All cases of a native program have one device.
    const auto [known, is_new] =
        knowledge_->to_watch.try_emplace({task.program, is_native_ ? "" : task.id.name()});
    case_ = {.gpus = &known->second, .is_once = opening.once, .is_in_round = !opening.check};
    if (!is_new || opening.once) return;
    if (is_native_) known->second = gpus_used_under_mps();
    case_.has_unknown_gpus = !is_native_;
  }

  Slice sample(double seconds) override {
    for (std::optional<Clock::time_point> patience;;) {
      Slice slice = take_slice(seconds);
      if (!is_look_due() || !finds_work()) {
        ++case_.kept_slices;
        return slice;
      }
      if (may_share_) {
        case_.was_shared = slice.shared_gpu = true;
        return slice;
      }
      if (!patience) patience = after_seconds(detail::idle_gpu_patience_seconds);
      wait_until_idle(*patience);
      if (case_.is_in_round) {  // it is dropped whole, as its sides must follow each other closely
        slice.is_cut_short = true;
        return slice;
      }
    }
  }

  void check_more_calls(double seconds) override { session_->check_more_calls(seconds); }
  void close() override { session_->close(); }
  void rest() override { session_->rest(); }
  std::string take_output() override { return session_->take_output(); }
  const CaseFacts& facts() const override { return session_->facts(); }

 private:
  struct OpenCase {
    Gpus* gpus = nullptr;
    bool is_once = false;
    bool is_in_round = false;
    bool has_unknown_gpus = false;
    bool was_shared = false;
    unsigned long kept_slices = 0;
  };

  Slice take_slice(double seconds) {
    if (!std::exchange(case_.has_unknown_gpus, false)) return session_->sample(seconds);
    Slice slice;
    *case_.gpus = gpus_used_during([&] { slice = session_->sample(seconds); });
    return slice;
  }

  // Any run of over half of the slices has one of numbers 1, 2, 4, 8 and so on. In rounds, work
  // that passes unseen meets either side by chance, which the verdict's error rate allows for.
  bool is_look_due() const {
    if (case_.gpus->empty() || case_.is_once || case_.was_shared) return false;
    return case_.is_in_round ? knowledge_->lookout.can_afford_a_look()
                             : std::has_single_bit(case_.kept_slices + 1);
  }

  bool finds_work() { return knowledge_->lookout.finds_work(*case_.gpus); }

  void wait_until_idle(Clock::time_point deadline) {
    while (Clock::now() < deadline) {
      if (!finds_work()) return;
    }
    throw CaseEnded(Status::failed, detail::busy_gpu_message);
  }

  std::unique_ptr<Session> session_;
  std::shared_ptr<GpuKnowledge> knowledge_;
  bool is_native_;
  bool may_share_;
  OpenCase case_;
};

}  // namespace

std::unique_ptr<Session> with_gpu_watch(std::unique_ptr<Session> session, const Program& program,
                                        std::shared_ptr<GpuKnowledge> knowledge) {
  if (!Nvml::is_installed()) return session;
  return std::make_unique<WatchedSession>(std::move(session), program, std::move(knowledge));
}

}  // namespace paceline
