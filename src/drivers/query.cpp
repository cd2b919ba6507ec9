#include "drivers/query.hpp"

#include <nlohmann/json.hpp>

#include "drivers/program_call.hpp"
#include "kinds/command/driver/reported_results.hpp"
#include "kinds/cpp/driver/driver.hpp"
#include "kinds/gbench/driver/driver.hpp"

namespace paceline {
namespace {

Json reply_to(const Query& query) {
  const Program& program = query.program;
  switch (query.kind) {
    case Query::Kind::description:
      return ask_native(program.command, {"describe"}, query.timeout);
    case Query::Kind::device:
      return ask_native(program.command, {"device", "device=" + program.device}, query.timeout);
    case Query::Kind::gbench_cases:
      return list_gbench_cases(program.command, query.timeout);
    case Query::Kind::reported_results:
      return list_reported_results(program, query.timeout);
  }
  return {};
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
