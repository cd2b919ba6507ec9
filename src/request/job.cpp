#include "request/job.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <random>

#include "formats/json_variant.hpp"
#include "formats/result_json.hpp"
#include "request/job_migration.hpp"
#include "request/options.hpp"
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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(VerdictOptions, judging, fail_on, compares)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Progress, finished, played, open_results)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunWork, is_probe)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AbWork, sides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BisectWork, good, bad, repository, build_command)
// NOLINTEND

namespace {

constexpr std::array work_names{"run", "build", "ab", "bisect", "clean"};

constexpr const char* secrets_variable = "PACELINE_SECRETS";

std::string cbor_of(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

}  // namespace

std::vector<Request> Job::requests() const {
  if (const auto* ab = std::get_if<AbWork>(&work))
    return {ab->sides.base.request, ab->sides.next.request};
  return {request};
}

void Job::change_requests(const std::function<void(Request&)>& change) {
  change(request);
  if (auto* ab = std::get_if<AbWork>(&work)) {
    change(ab->sides.base.request);
    change(ab->sides.next.request);
  }
}

std::string new_job_id() {
  std::random_device chance;
  return fmt::format("{:08x}{:08x}", chance(), chance());
}

void to_json(Json& json, const Job& job) {
  json = {{"request", job.request},   {"verdicts", job.verdicts},     {"id", job.id},
          {"machines", job.machines}, {"array_size", job.array_size}, {"progress", job.progress}};
  json["work"] = variant_to_json(job.work, "command", work_names);
}

void from_json(const Json& json, Job& job) {
  if (!json.contains("work")) {
    from_json(upgraded_job(json), job);
    return;
  }
  job = {.request = json.at("request"),
         .verdicts = json.at("verdicts"),
         .id = json.at("id"),
         .machines = json.at("machines"),
         .array_size = json.at("array_size"),
         .progress = json.at("progress")};
  variant_from_json(json.at("work"), "command", work_names, job.work);
}

// Another machine must give each secret the same mask.
std::string job_to_bytes(const Job& job) {
  Json json = job;
  Json sealed = json;
  json["secrets"] = secrets_to_text(take_secrets(sealed));
  return cbor_of(json);
}

Job job_from_bytes(const std::string& bytes) {
  const Json json = Json::from_cbor(bytes);
  adopt_secrets(secrets_from_text(json.value("secrets", "")));
  return json.get<Job>();
}

SealedJob seal_job(const Job& job) {
  Json json = job;
  const Secrets secrets = take_secrets(json);
  return {cbor_of(json), std::string(secrets_variable) + "=" + secrets_to_text(secrets)};
}

Job unseal_job(const std::string& bytes) {
  Json json = Json::from_cbor(bytes);
  put_secrets(json, secrets_from_text(variable_or(secrets_variable, "")));
  unsetenv(secrets_variable);
  return json.get<Job>();
}

}  // namespace paceline
