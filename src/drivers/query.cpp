#include "drivers/query.hpp"

#include <nlohmann/json.hpp>

#include "drivers/program_call.hpp"
#include "kinds/command/driver/reported_results.hpp"
#include "kinds/cpp/driver/driver.hpp"
#include "kinds/gbench/driver/driver.hpp"

namespace paceline {
namespace {

Json reply_to(const Inquiry& inquiry) {
  const Program& program = inquiry.program;
  switch (inquiry.kind) {
    case Inquiry::Kind::description:
      return ask_native(program.command, {"describe"}, inquiry.timeout);
    case Inquiry::Kind::device:
      return ask_native(program.command, {"device", "device=" + program.device}, inquiry.timeout);
    case Inquiry::Kind::gbench_cases:
      return list_gbench_cases(program.command, inquiry.timeout);
    case Inquiry::Kind::reported_results:
      return list_reported_results(program, inquiry.timeout);
  }
  return {};
}

}  // namespace

std::string answer_inquiry(const Inquiry& inquiry) {
  std::string answer;
  try {
    answer = dump_json({{"reply", reply_to(inquiry)}});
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
