// The part of Store that tells the runs that it has from new ones.
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "model/text.hpp"
#include "store/database.hpp"
#include "store/store.hpp"

namespace paceline {
namespace {

// Fingerprints are stored, so they cover no field that a later version might add or fill in.
Json essentials_of(const Provenance& about) {
  Json hosts = Json::array();
  for (const auto& [label, machine] : about.machines) hosts.push_back(machine.hostname);
  return Json::array({about.revision, about.toolchain, about.environment, hosts});
}

Json essentials_of(const Result& result) {
  Json json = Json::array(
      {result.id.name(), result.machine, to_string(result.status), texts_of(result.doubts)});
  for (const Metric& metric : result.metrics) {
    json.push_back(Json::array({metric.name, metric.unit, metric.value, metric.samples}));
  }
  return json;
}

Json essentials_of(const CaseVerdict& verdict) {
  return Json::array({verdict.id.name(), verdict.machine, to_string(verdict.verdict), verdict.base,
                      verdict.next, verdict.ratio});
}

template <typename Case>
std::string fingerprint_of(const Provenance& about, const std::vector<Case>& cases) {
  std::string chain = digest(dump_json(essentials_of(about)));
  for (const Case& each : cases) chain = digest(chain.append(dump_json(essentials_of(each))));
  return chain;
}

std::string fingerprint_of(const Record& record) {
  if (const auto* run = std::get_if<Run>(&record)) return fingerprint_of(run->about, run->results);
  const auto& comparison = std::get<Comparison>(record);
  return fingerprint_of(comparison.about, comparison.cases);
}

void set_fingerprint(StoreDatabase& database, RunId id, const std::string& fingerprint) {
  database.query("UPDATE runs SET fingerprint = ? WHERE id = ?", fingerprint, id).exec();
}

}  // namespace

std::size_t Store::save_unless_known(std::vector<Record> records, const std::string& now) {
  std::size_t saved = 0;
  database_->write([&] {
    for (Record& record : records) {
      Provenance& about = provenance_of(record);
      const std::string fingerprint = fingerprint_of(record);
      if (has_run_like(about, fingerprint)) continue;
      if (about.started.empty()) about.started = now;
      set_fingerprint(*database_, save(record), fingerprint);
      ++saved;
    }
  });
  return saved;
}

// A run that was measured here, or imported by paceline 0.1, gets its fingerprint when it first
// could be the one. Only an imported run, which has no request, can have come without a date.
bool Store::has_run_like(const Provenance& about, const std::string& fingerprint) {
  const bool is_dated = database_->number("SELECT julianday(?) NOT NULL", about.started) == 1;
  const std::string among = is_dated ? "day = julianday(?3)" : "request = ?3";
  const std::string sql =
      "SELECT id FROM runs INDEXED BY runs_by_fingerprint "
      "WHERE name = ?1 AND fingerprint = ?2 AND " +
      among;
  const auto first_with = [&](const std::string& wanted) {
    return database_->number(sql.c_str(), about.name, wanted, is_dated ? about.started : "");
  };
  while (const auto id = first_with("")) {
    set_fingerprint(*database_, *id, fingerprint_of(load(*id)));
  }
  return first_with(fingerprint).has_value();
}

}  // namespace paceline
