// Reads what `futhark bench --json` writes.
#include <algorithm>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "kinds/futhark/driver/dataset.hpp"
#include "kinds/futhark/driver/reports.hpp"

namespace paceline {
namespace {

void read_futhark_outcome(const Json& outcome, Result& result) {
  if (outcome.is_string()) {
    result.message = trim(outcome.get<std::string>());
    result.status = futhark_status(result.message);
    return;
  }
  auto times = field_or<std::vector<double>>(outcome, "runtimes");
  if (times.empty()) {
    std::string errors = field_or(outcome, "stderr");
    result.status = Status::failed;
    result.message = trim(errors).empty() ? "the file has no runtimes for it" : trim(errors);
    return;
  }
  for (double& time : times) time /= 1e6;
  result.metrics.push_back(metric_of_samples({}, std::move(times)));
  auto memory = field_or<std::map<std::string, double>>(outcome, "bytes");
  for (const auto& [space, bytes] : memory) {
    result.metrics.push_back(metric_in("B", bytes, "memory:" + space));
  }
}

void add_futhark_program(const Json& program, const CaseId& id, std::vector<Result>& results) {
  const Json& datasets = field_of_kind(program, "datasets", Json::value_t::object);
  Strings names;
  for (const auto& [name, outcome] : datasets.items()) names.push_back(name);
  const std::vector<Params> params = futhark_params(names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    Result& result = results.emplace_back(Result{id});
    result.id.params = params[i];
    reading(dump_json(names[i]), [&] { read_futhark_outcome(datasets.at(names[i]), result); });
  }
}

std::vector<Result> futhark_json_results(const Json& file, const std::string& backend) {
  expect_json(file.is_object(), "an object of Futhark programs", file);
  std::vector<Result> results;
  for (const auto& program : file.items()) {
    CaseId id{.benchmark = program.key(), .backend = backend};
    if (id.benchmark.ends_with(":main")) id.benchmark.resize(id.benchmark.rfind(':'));
    reading(program.key(), [&] { add_futhark_program(program.value(), id, results); });
  }
  std::ranges::sort(results, [](const Result& a, const Result& b) {
    return std::tie(a.id.benchmark, a.id.params) < std::tie(b.id.benchmark, b.id.params);
  });
  return results;
}

bool is_futhark_json(const Json& file) {
  return file.is_object() && !file.empty() && file.front().contains("datasets");
}

Run run_from_futhark_json(const Json& file) {
  return {.results = futhark_json_results(file, unknown_futhark_backend)};
}

}  // namespace

std::vector<Result> read_futhark_json(const std::string& text, const std::string& origin,
                                      const std::string& backend) {
  const Json file = parse_json(text, origin);
  return reading(origin, [&] { return futhark_json_results(file, backend); });
}

KnownFormat futhark_json_format() {
  return json_format<run_from_futhark_json>("futhark", is_futhark_json);
}

}  // namespace paceline
