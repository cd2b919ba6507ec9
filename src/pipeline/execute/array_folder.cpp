#include "pipeline/execute/array_folder.hpp"

#include <algorithm>
#include <unordered_map>

#include "protocol/codec.hpp"

namespace paceline {

// A link is made whole or not at all, over NFS too.
void ArrayFolder::offer_agenda(const Agenda& agenda, int job) const {
  if (fs::exists(agenda_file())) return;
  const fs::path draft = path / (std::to_string(job) + ".agenda");
  EventWriter([&](const std::string& line) { write_file(draft, line); }).on_agenda(agenda);
  std::error_code another_was_first;
  fs::create_hard_link(draft, agenda_file(), another_was_first);
  fs::remove(draft);
}

std::optional<Agenda> ArrayFolder::agenda() const {
  struct Taker : Listener {
    void on_agenda(const Agenda& agenda) override { taken = agenda; }
    std::optional<Agenda> taken;
  } taker;
  // NFS remembers that a file was missing until its folder is listed.
  const std::vector<fs::path> entries(fs::directory_iterator(path), {});
  if (std::ranges::count(entries, agenda_file()) > 0) read_event(read_file(agenda_file()), taker);
  return taker.taken;
}

std::vector<int> deal_cases(const std::vector<CaseId>& cases, int jobs) {
  std::unordered_map<std::string, int> rows;
  std::vector<int> dealt;
  dealt.reserve(cases.size());
  for (CaseId id : cases) {
    id.params.erase(threads_param);
    dealt.push_back(rows.emplace(id.row(), static_cast<int>(rows.size())).first->second % jobs);
  }
  return dealt;
}

void report_failed_case(const Result& failure, std::size_t index, bool is_comparison,
                        Listener& listener) {
  if (!is_comparison) {
    listener.on_result(index, failure);
    return;
  }
  const std::string log = failure.log.empty() ? "" : "; see " + failure.log;
  listener.on_verdict(index,
                      {.id = failure.id,
                       .verdict = Verdict::failed,
                       .note = failure.message + log,
                       .node = failure.node},
                      true);
}

}  // namespace paceline
