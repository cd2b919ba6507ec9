#include "model/doubt.hpp"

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

}  // namespace paceline
