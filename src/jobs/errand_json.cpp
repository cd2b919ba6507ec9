#include <nlohmann/json.hpp>

#include "jobs/errand.hpp"

namespace paceline {

// NOLINTBEGIN: the library's macros, and functions that it finds beside their type
static void to_json(Json& json, const Judging& judging) {
  json = {{"metric", judging.metric}};
  if (judging.margin) json["margin"] = *judging.margin;
}

static void from_json(const Json& json, Judging& judging) {
  judging = {.metric = json.at("metric")};
  if (json.contains("margin")) judging.margin = json.at("margin").get<double>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Side, label, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SideRequest, side, request)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sides, base, next, are_operands)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BisectRequest, good, bad, repository, build_command)

namespace {
struct StoredErrand : Errand {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StoredErrand, kind, request, sides, judging, bisect,
                                                threshold, place, finished, ticket, machines, jobs)
}  // namespace
// NOLINTEND

void to_json(Json& json, const Errand& errand) {
  json = StoredErrand{errand};
}

void from_json(const Json& json, Errand& errand) {
  const auto stored = json.get<StoredErrand>();
  errand = static_cast<const Errand&>(stored);
}

std::string errand_to_bytes(const Errand& errand) {
  std::string bytes;
  Json::to_cbor(errand, bytes);
  return bytes;
}

Errand errand_from_bytes(const std::string& bytes) {
  return Json::from_cbor(bytes).get<Errand>();
}

}  // namespace paceline
