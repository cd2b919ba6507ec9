#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "pipeline/execute/job.hpp"
#include "request/sealing.hpp"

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
                                                harness_options, place, finished, ticket, machines,
                                                jobs, played, open_results, fail_on, compares)
}  // namespace
// NOLINTEND

namespace {

constexpr const char* secrets_variable = "PACELINE_SECRETS";

std::string cbor_of(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

}  // namespace

void to_json(Json& json, const Errand& errand) {
  json = StoredErrand{errand};
}

void from_json(const Json& json, Errand& errand) {
  const auto stored = json.get<StoredErrand>();
  errand = static_cast<const Errand&>(stored);
}

// Another machine must give each secret the same mask.
std::string errand_to_bytes(const Errand& errand) {
  Json json = errand;
  Json sealed = json;
  json["secrets"] = secrets_to_text(take_secrets(sealed));
  return cbor_of(json);
}

Errand errand_from_bytes(const std::string& bytes) {
  const Json json = Json::from_cbor(bytes);
  adopt_secrets(secrets_from_text(json.value("secrets", "")));
  return json.get<Errand>();
}

SealedErrand seal_errand(const Errand& errand) {
  Json json = errand;
  const Secrets secrets = take_secrets(json);
  return {cbor_of(json), std::string(secrets_variable) + "=" + secrets_to_text(secrets)};
}

Errand unseal_errand(const std::string& bytes) {
  Json json = Json::from_cbor(bytes);
  put_secrets(json, secrets_from_text(variable_or(secrets_variable, "")));
  unsetenv(secrets_variable);
  return json.get<Errand>();
}

}  // namespace paceline
