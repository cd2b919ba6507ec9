// A job as it is kept for --resume, with gaps in place of its secrets. The options that are
// given again fill them, or else the environment does.
#pragma once

#include <nlohmann/json.hpp>

#include "model/secrets.hpp"
#include "request/job.hpp"

namespace paceline {

// Sets the members "job" and "secrets", which says where each may be found again.
void store_job(const Job& job, Json& stored);

// The stored one beside what was typed with --resume. Limits and the secrets' values do not count.
class JobToResume {
 public:
  JobToResume(const Json& stored, const Job& given);

  const Job& with_gaps() const { return stored_; }

  // Each operand and option that is given now was given then.
  bool agrees() const;
  // And the reverse, but for those that hold a secret.
  bool is_repeated() const;

  // Throws a UserError that names `run` and the secrets that are missing.
  Job restored(const std::string& run) const;

 private:
  std::optional<std::string> given_value(std::size_t position) const;

  Job stored_;
  Json secret_sources_;
  Secrets stored_secrets_;  // an earlier release kept them
  Secrets given_secrets_;
  std::map<std::string, std::string> stored_choices_;
  std::map<std::string, std::string> given_choices_;
};

}  // namespace paceline
