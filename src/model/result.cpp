#include "model/result.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace paceline {
namespace {

using CodedText = std::pair<Doubt::Code, std::string_view>;

// Stored files hold these texts. To reword one, add a row above it and keep the old row.
constexpr auto coded_texts = std::to_array<CodedText>({
    {Doubt::Code::throttled, "the GPU was throttled"},
    {Doubt::Code::crowded, "it often waited for a core: the machine was busy"},
    {Doubt::Code::shared_gpu, "another process used the GPU, and its work may be in the time"},
    {Doubt::Code::empty_loop, "at the empty-loop floor: the optimiser may have removed the work"},
    {Doubt::Code::launch_floor,
     "most of the time is the cost of launching, which hides changes in the kernel: use a larger "
     "size"},
    {Doubt::Code::old_harness,
     "it had the first-call check only: build it again with this version's harness"},
});

}  // namespace

Doubt Doubt::of(Code code) {
  const auto* row = std::ranges::find(coded_texts, code, &CodedText::first);
  return {std::string(row == coded_texts.end() ? "" : row->second), code};
}

Doubt Doubt::from_text(std::string text) {
  const auto* row = std::ranges::find(coded_texts, text, &CodedText::second);
  return {std::move(text), row == coded_texts.end() ? Code::other : row->first};
}

Strings texts_of(const std::vector<Doubt>& doubts) {
  Strings texts(doubts.size());
  std::ranges::transform(doubts, texts.begin(), &Doubt::text);
  return texts;
}

const Metric* Result::metric(const std::string& name) const {
  const auto found = std::ranges::find(metrics, name, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

const Metric* Result::main_metric() const {
  return status == Status::ok && !metrics.empty() ? metrics.data() : nullptr;
}

double Result::value_of(const std::string& name) const {
  const Metric* found = metric(name);
  return found != nullptr ? found->value : no_value;
}

std::optional<Bound> Result::bound() const {
  if (!ceiling || metrics.empty() || metrics[0].unit != "s" || !(metrics[0].value > 0)) return {};
  const auto share_of = [&](const std::optional<double>& amount, double peak) {
    return peak > 0 ? amount.value_or(0) / metrics[0].value / peak : 0;
  };
  const double moving = share_of(bytes, ceiling->bytes_per_second);
  const double computing = share_of(flops, ceiling->flops_per_second);
  if (computing > moving) return Bound{true, ceiling->type, computing};
  if (moving > 0) return Bound{false, ceiling->level, moving};
  return {};
}

bool Result::has_doubt(Doubt::Code code) const {
  return std::ranges::count(doubts, code, &Doubt::code) > 0;
}

bool Result::has_doubt_besides(Doubt::Code code) const {
  return std::ranges::count(doubts, code, &Doubt::code) < std::ssize(doubts);
}

bool Result::has_doubtful_time() const {
  return std::ranges::any_of(doubts, [](const Doubt& doubt) {
    return doubt.code != Doubt::Code::old_harness && doubt.code != Doubt::Code::launch_floor;
  });
}

// Timed work that has no arrays, or that is the host's, has no kernel for the launch to hide.
double Result::launch_bound_below() const {
  return footprint > 0 ? 2 * details.launch_floor : 0;
}

void Result::review_launch_floor() {
  const Doubt doubt = Doubt::of(Doubt::Code::launch_floor);
  std::erase(doubts, doubt);
  const Metric* main = main_metric();
  if (main && main->unit == "s" && main->value > 0 && main->value < launch_bound_below())
    doubts.push_back(doubt);
}

}  // namespace paceline
