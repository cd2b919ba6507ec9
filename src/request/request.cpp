#include "request/request.hpp"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "kinds/overwriting.hpp"
#include "projects/git.hpp"

namespace paceline {

// NOLINTBEGIN: the library's macros. A field that a stored request lacks keeps its default.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(BuildSettings, cxx, cxxflags, cudaflags, link, sycl,
                                                ur, adapter, cc, cflags)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RemoteOptions, on, ssh_options, ssh_config,
                                                slurm_options, slurm_jobs, setup, remote_folder,
                                                toolchain_file, builds_here)

namespace {
struct StoredRequest : Request {};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(StoredRequest, whats, program_arguments, driver,
                                                allows_commands, backends, variant, params, size,
                                                threads, cache, filters, excludes, entry, build,
                                                rev, cmake_defines, no_rebuild, device, environment,
                                                directory, no_shell, prepare, warmup, seed, budget,
                                                timeout, once, audit, sanitize, no_wait, shared_gpu,
                                                venue, detach)
}  // namespace
// NOLINTEND

void to_json(Json& json, const Request& request) {
  json = StoredRequest{request};
}

void from_json(const Json& json, Request& request) {
  const auto stored = json.get<StoredRequest>();
  request = static_cast<const Request&>(stored);
}

Json request_identity(const Request& request) {
  Json json = request;
  for (const char* key : {"budget", "timeout", "no_rebuild", "no_wait", "detach"}) json.erase(key);
  return json;
}

std::string current_time_text() {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

Context::Context(const std::string& chosen_workdir, std::string command_line)
    : root_(Workdir::locate(chosen_workdir)), command_line_(std::move(command_line)) {
  protect_input(Workdir::store_file_in(root_));
}

Provenance Context::provenance(const Request& request, const std::string& name) const {
  const bool at_commit = !request.rev.empty() && request.rev != ".";
  return {.name = name,
          .started = current_time_text(),
          .complete = false,
          .environment = request.environment,
          .revision = at_commit ? request.rev : current_revision(fs::current_path()),
          .command_line = command_line_,
          .seed = request.seed};
}

}  // namespace paceline
