#include "pipeline/execute/bisect.hpp"

#include <algorithm>
#include <cmath>

#include "model/error.hpp"
#include "output/tables/numbers.hpp"
#include "pipeline/execute/commit_sides.hpp"
#include "pipeline/execute/verdict_board.hpp"
#include "pipeline/pair/pairing.hpp"
#include "pipeline/prepare/reached_settings.hpp"
#include "stats/bisection.hpp"

namespace paceline {
namespace {

const CaseVerdict* worst_slower(const Comparison& comparison) {
  const CaseVerdict* worst = nullptr;
  for (const CaseVerdict& each : comparison.cases) {
    if (each.verdict == Verdict::slower && (worst == nullptr || each.ratio > worst->ratio))
      worst = &each;
  }
  return worst;
}

class Bisector {
 public:
  Bisector(const BisectWork& what, const Request& request, Judging judging, Context& context)
      : sides_(what, request, context),
        judging_(std::move(judging)),
        context_(&context),
        last_(sides_.commits().size() - 1) {}

  event::Bisected run() {
    good_ = sides_.build(0, true);
    const Comparison whole = play_ends();
    const CaseVerdict* slower = worst_slower(whole);
    if (slower == nullptr) return {why_not_slower(whole), whole};

    case_ = slower->id;
    // Steps look at the typical call. Rare slow calls need a whole verdict at each commit.
    shift_ = {std::log(slower->ratio), slower->statistic == Statistic::mean ? 0 : last_};
    sides_.narrow_to(*case_);
    context_->console().note(fmt::format("{} is slower by {}; searching {}", case_->name(),
                                         format_change(slower->ratio), counted(last_, "commit")));
    const Bisection found = bisect_commits(last_, [&](std::size_t index) { return judge(index); });
    if (!found.culprit()) return {remaining_range(found), whole};

    const Comparison confirmation =
        play(sides_.build(found.good, true), sides_.build(found.bad, false), {});
    return {conclusion_on(found.bad, confirmation), confirmation};
  }

 private:
  Comparison play_ends() {
    const BuiltSide bad = sides_.build(last_, false);
    refuse_idle_settings({good_.side.request, bad.side.request}, {good_.workload, bad.workload});
    return play(good_, bad, {});
  }

  Comparison play(const BuiltSide& base, const BuiltSide& next, const Shift& shift) {
    const Sides both{base.side, next.side};
    Pairing pairing = pair_sides(both, base.workload, next.workload, judging_.margin, *context_);
    if (case_) {
      std::erase_if(pairing.plan.pairs, [&](const Pair& pair) { return pair.next.id != *case_; });
      std::erase_if(pairing.settled,
                    [](const CaseVerdict& each) { return each.verdict != Verdict::failed; });
      pairing.plan.case_count = 1;
    }
    pairing.plan.metric = judging_.metric;
    pairing.plan.shift = shift;
    const std::string activity =
        fmt::format("comparing {} with {}", next.side.side.label, base.side.side.label);
    return measure_pairing(
        pairing, comparison_header(both, base.workload, next.workload, pairing, *context_),
        activity, *context_);
  }

  Judgement judge(std::size_t index) {
    CaseVerdict verdict{.verdict = Verdict::failed, .note = "it lacks the case"};
    try {
      const Comparison step = play(good_, sides_.build(index, false), shift_);
      if (!step.cases.empty()) verdict = step.cases.front();
    } catch (const UserError& missing) {  // the file or the case may not be there at this commit
      verdict.note = missing.what();
    }
    const auto say = [&](Judgement judgement, const std::string& text) {
      context_->console().note(fmt::format("{}: {}", describe(index), text));
      return judgement;
    };
    const std::string change = format_change(verdict.ratio);
    if (verdict.verdict == Verdict::slower) return say(Judgement::bad, "bad, " + change);
    if (verdict.verdict == Verdict::same || verdict.verdict == Verdict::faster)
      return say(Judgement::good, "good, " + change);
    if (verdict.verdict == Verdict::unresolved)
      return say(Judgement::unresolved, "unresolved, " + change);
    // A commit that ran has a note with its whole message and its command. A compiler's is cut.
    const bool has_run = !verdict.next_command.empty();
    const std::string& reason = skip_reasons_[index] =
        has_run ? verdict.note : join(split(verdict.note.substr(0, 160), '\n'), " ");
    return say(Judgement::skip,
               has_run ? "skipped, " + reason : fmt::format("skipped ({})", reason));
  }

  std::string describe(std::size_t index) const {
    return sides_.label(index) + " " + sides_.commits()[index].subject;
  }

  std::string why_not_slower(const Comparison& whole) const {
    if (whole.count(Verdict::failed) > 0)
      return "Nothing was bisected: GOOD and BAD must both build and run, and be right.";
    const char* advice =
        whole.count(Verdict::unresolved) > 0 ? " A larger --budget may decide the open cases." : "";
    return fmt::format("Nothing was bisected: no case is slower at {} than at {}.{}",
                       sides_.label(last_), sides_.label(0), advice);
  }

  std::string remaining_range(const Bisection& found) const {
    constexpr std::size_t most_listed = 20;
    std::string text = fmt::format("{} became slower in {}..{}. ", case_->name(),
                                   sides_.label(found.good), sides_.label(found.bad));
    text += found.unresolved
                ? fmt::format("{} stayed unresolved; bisect this range with a larger --budget:",
                              sides_.label(*found.unresolved))
                : "The commits in between could not be measured:";
    for (std::size_t index = found.good + 1; index <= std::min(found.bad, found.good + most_listed);
         ++index) {
      text += "\n  " + describe(index);
      if (skip_reasons_.contains(index))
        text += "\n    " + replace_all(skip_reasons_.at(index), "\n", "\n    ");
    }
    if (found.bad - found.good > most_listed)
      text += fmt::format("\n  and {} more", found.bad - found.good - most_listed);
    return text;
  }

  std::string conclusion_on(std::size_t culprit, const Comparison& confirmation) const {
    const Commit& commit = sides_.commits()[culprit];
    if (const CaseVerdict* slower = worst_slower(confirmation)) {
      return fmt::format(
          "{} is the first slow commit: {}\n{} is {} against its parent, and {} from GOOD to BAD.",
          commit.hash, commit.subject, case_->name(), format_change(slower->ratio),
          format_change(std::exp(shift_.log_ratio)));
    }
    if (confirmation.count(Verdict::failed) > 0) {
      return fmt::format("Not confirmed: {} failed when {} was compared with its parent.",
                         case_->name(), describe(culprit));
    }
    return fmt::format(
        "Not confirmed: {} passes half of its slow-down at {}, but is not shown slower there than "
        "at its parent. "
        "The slow-down may be spread over several commits.",
        case_->name(), describe(culprit));
  }

  CommitSides sides_;
  Judging judging_;
  Context* context_;
  std::size_t last_;
  BuiltSide good_;
  std::optional<CaseId> case_;
  Shift shift_;
  std::map<std::size_t, std::string> skip_reasons_;  // by commit
};

}  // namespace

event::Bisected bisect(const BisectWork& what, const Request& request, const Judging& judging,
                       Context& context) {
  return Bisector(what, request, judging, context).run();
}

}  // namespace paceline
