#include "jobs/request.hpp"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "build/git.hpp"
#include "formats/json.hpp"

namespace paceline {

// NOLINTBEGIN: the library's macros. A field that a stored request lacks keeps its default.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(BuildSettings, cxx, cxxflags, cudaflags, link, sycl,
                                                ur, adapter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Request, whats, program_arguments, driver,
                                                allows_commands, backends, params, size, threads,
                                                cache, filters, excludes, entry, build, rev,
                                                no_rebuild, device, environment, no_shell, prepare,
                                                warmup, seed, budget, timeout, once, audit)
// NOLINTEND

std::string request_to_text(const Request& request) {
  return dump_json(request);
}

Request request_from_text(const std::string& text) {
  return parse_json(text, "the stored request");
}

std::string request_identity(const Request& request) {
  Json json = request;
  for (const char* key : {"budget", "timeout", "no_rebuild"}) json.erase(key);
  return dump_json(json);
}

std::string current_time_text() {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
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
