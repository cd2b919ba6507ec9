#include "request/job_migration.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace paceline {
namespace {

Json upgraded_request(Json request) {
  for (const char* part : {"build", "venue"}) request.update(request.value(part, Json::object()));
  if (request.value("audit", false)) request["harness_options"]["audit"] = "1";
  return request;
}

Json upgraded_work(const Json& old) {
  constexpr std::array commands{"run", "probe", "build", "ab", "bisect", "clean"};
  const std::string command = commands.at(old.value("kind", 0));
  if (command == "probe") return {{"command", "run"}, {"is_probe", true}};
  Json work = old.value("bisect", Json::object());
  work.update({{"command", command}, {"is_probe", false}});
  if (command == "ab") {
    work["sides"] = old.at("sides");
    for (const char* side : {"base", "next"})
      work["sides"][side]["request"] = upgraded_request(old.at("sides").at(side).at("request"));
  }
  return work;
}

}  // namespace

Json upgraded_job(const Json& old) {
  Json request = upgraded_request(old.at("request"));
  request["place"] = old.value("place", "");
  return {{"request", request},
          {"work", upgraded_work(old)},
          {"verdicts", old},  // their members stood beside the others, like those of the progress
          {"progress", old},
          {"id", old.value("ticket", "")},
          {"machines", old.value("machines", 1)},
          {"array_size", old.value("jobs", 1)}};
}

Json upgraded_resumption(Json stored) {
  if (stored.contains("job")) return stored;
  // A run of this machine alone may have stored only its request.
  stored["job"] =
      stored.contains("errand") ? stored["errand"] : Json{{"request", stored.at("request")}};
  return stored;
}

}  // namespace paceline
