#include "drivers/driver.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "drivers/program_call.hpp"
#include "model/error.hpp"

namespace paceline {

#define KIND(name)
#define DRIVER(name, ...) Driver make_##name##_driver();
#include "kinds/table.def"
#undef DRIVER

const std::vector<Driver>& all_drivers() {
#define DRIVER(name, ...) make_##name##_driver(),
  static const std::vector<Driver> drivers{
#include "kinds/table.def"
  };
#undef DRIVER
#undef KIND
  return drivers;
}

const Driver* find_driver(const std::string& name) {
  const auto found = std::ranges::find(all_drivers(), name, &Driver::name);
  return found == all_drivers().end() ? nullptr : &*found;
}

const Driver& driver_of(const Program& program) {
  if (const Driver* driver = find_driver(program.driver)) return *driver;
  throw UserError("there is no driver \"{}\"", program.driver);
}

const Backend* backend_like(const std::string& name) {
  for (const Driver& driver : all_drivers()) {
    for (const ForeignColumn& column : driver.columns) {
      if (column.name == name) return find_backend(column.is_like);
    }
  }
  return find_backend(name);
}

Strings driver_choices() {
  Strings names;
  for (const Driver& driver : all_drivers()) {
    if (driver.describe != nullptr) names.emplace_back(driver.name);
  }
  return names;
}

StartSession sessions_for(const Plan& plan) {
  std::map<const Driver*, StartSession> starters;
  for (const Driver& driver : all_drivers()) starters[&driver] = driver.sessions_for(plan);
  return [starters](const Program& program) { return starters.at(&driver_of(program))(program); };
}

std::string answer_query(const Query& query) {
  std::string answer;
  try {
    const Driver& driver = driver_of(query.program);
    const Json reply = query.kind == Query::Kind::device
                           ? Json(driver.find_device(query.program, query.timeout))
                           : driver.describe(query.program, query.timeout);
    answer = dump_json({{"reply", reply}});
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
