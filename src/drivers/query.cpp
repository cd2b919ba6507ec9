#include "drivers/query.hpp"

#include <nlohmann/json.hpp>

#include "drivers/driver.hpp"
#include "drivers/program_call.hpp"

namespace paceline {
namespace {

Json reply_to(const Query& query) {
  const Driver& driver = driver_of(query.program);
  if (query.kind == Query::Kind::device) return driver.find_device(query.program, query.timeout);
  return driver.describe(query.program, query.timeout);
}

}  // namespace

std::string answer_query(const Query& query) {
  std::string answer;
  try {
    answer = dump_json({{"reply", reply_to(query)}});
  } catch (const CaseEnded& ended) {
    answer = dump_json({{"status", ended.status}, {"message", ended.what()}});
  }
  end_prepared();  // the worker will prepare for itself
  return answer;
}

Json read_answer(const std::string& line) {
  Json answer = parse_json(line, "paceline-worker's answer");
  if (answer.contains("reply")) return std::move(answer["reply"]);
  throw CaseEnded(answer.at("status").get<Status>(), answer.at("message").get<std::string>());
}

}  // namespace paceline
