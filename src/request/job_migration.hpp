// Brings the unfinished work that release 0.1 stored into the form of today.
#pragma once

#include "formats/json.hpp"

namespace paceline {

// A job, as a Slurm array's folder or a stored run has it.
Json upgraded_job(const Json& old);

// What a run keeps for --resume. Afterwards it has the member "job", which may itself be old.
Json upgraded_resumption(Json stored);

}  // namespace paceline
