// How programs of one kind are recognised, listed and sampled. kinds/table.def names the drivers.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "backends/backend.hpp"
#include "drivers/session.hpp"
#include "formats/json.hpp"
#include "formats/known_format.hpp"
#include "protocol/plan.hpp"

namespace paceline {

using StartSession = std::function<std::unique_ptr<Session>(const Program&)>;

// A back end of another tool's own, which tables and figures treat like one of the harness's.
struct ForeignColumn {
  const char* name;
  const char* is_like;
};

struct Driver {
  const char* name;
  // The sessions of one plan may share what they find out, and even processes.
  StartSession (*sessions_for)(const Plan& plan);

  // These two throw CaseEnded. The first is as formats/description_json.hpp reads it.
  Json (*describe)(const Program& program, double timeout) = nullptr;
  std::string (*find_device)(const Program& program, double timeout) = nullptr;
  // An ELF file that holds one of these texts is its program. Each is put together when paceline
  // runs, so that paceline's own executable holds none.
  Strings marks;

  // It speaks the protocol of paceline's harness: it checks its answers, takes --cache, sets its
  // own batches, and serves one sample after another from one process.
  bool uses_harness = false;
  // Any command will do, so its first word need not be the code that is measured.
  bool runs_any_command = false;
  // Its cases are named in their source, so another name in another build is another case.
  bool has_stable_names = false;
  // Cases whose methods can step, and give the same flags here, can share a process in a round.
  Strings (*stepping_flags)(const Method& method) = nullptr;

  std::vector<ForeignColumn> columns;
  std::vector<KnownFormat> formats;  // of the tool's result files

  // The program is an executable that holds benchmarks, and samples them for as long as it is told.
  bool holds_benchmarks() const { return !marks.empty(); }
};

// For `sessions_for`, where sessions share nothing.
template <typename OwnSession>
StartSession separate_sessions(const Plan& plan) {
  return [timeout = plan.timeout](const Program& program) {
    return std::make_unique<OwnSession>(program, timeout);
  };
}

const std::vector<Driver>& all_drivers();
const Driver* find_driver(const std::string& name);
const Driver& driver_of(const Program& program);

// The harness's back end of that name, or the one that a driver's own column is like. Null if none.
const Backend* backend_like(const std::string& name);

// Those that --driver and a manifest may name.
Strings driver_choices();

// Starts the session of any of the plan's programs.
StartSession sessions_for(const Plan& plan);

// Asks a program about itself. The answer is a line of text, so that it can cross a link.
std::string answer_query(const Query& query);

// What the program's driver returned. Throws CaseEnded if the program gave none.
Json read_answer(const std::string& line);

std::string driver_of_executable(const std::filesystem::path& file);
std::string driver_of_source(const std::filesystem::path& file);

bool has_address_sanitizer(const std::filesystem::path& executable);

}  // namespace paceline
