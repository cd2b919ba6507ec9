#include "pipeline/execute/array_folder.hpp"

#include <algorithm>
#include <unordered_map>

#include "protocol/codec.hpp"

namespace paceline {

// A link is made whole or not at all, over NFS too.
void ArrayFolder::announce_if_first(const event::Prepared& prepared, int task) const {
  if (fs::exists(announcement_file())) return;
  const fs::path draft = path / (std::to_string(task) + ".draft");
  write_file(draft, event_to_line(prepared));
  std::error_code another_was_first;
  fs::create_hard_link(draft, announcement_file(), another_was_first);
  fs::remove(draft);
}

std::optional<event::Prepared> ArrayFolder::announcement() const {
  // NFS remembers that a file was missing until its folder is listed.
  const std::vector<fs::path> entries(fs::directory_iterator(path), {});
  if (std::ranges::count(entries, announcement_file()) == 0) return std::nullopt;
  return std::get<event::Prepared>(event_from_line(read_file(announcement_file())));
}

std::vector<int> deal_cases(const std::vector<CaseId>& cases, int tasks) {
  std::unordered_map<std::string, int> rows;
  std::vector<int> dealt;
  dealt.reserve(cases.size());
  for (CaseId id : cases) {
    id.params.erase(threads_param);
    dealt.push_back(rows.emplace(id.row(), static_cast<int>(rows.size())).first->second % tasks);
  }
  return dealt;
}

Event failed_case(const Result& failure, std::size_t index, bool is_comparison) {
  if (!is_comparison) return event::Measured{index, failure};
  const std::string log = failure.log.empty() ? "" : "; see " + failure.log;
  return event::Judged{index,
                       {.id = failure.id,
                        .verdict = Verdict::failed,
                        .note = failure.message + log,
                        .node = failure.node,
                        .logs = {failure.log}}};
}

}  // namespace paceline
