// What the command line asks for: which cases, built how, and run under what.
#pragma once

#include <optional>
#include <set>

#include "formats/json.hpp"
#include "protocol/plan.hpp"
#include "remote/address.hpp"
#include "remote/local.hpp"
#include "request/console.hpp"
#include "request/listing_watch.hpp"
#include "store/workdir.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

// As typed. A run stores it, for --resume.
struct Request {
  Strings whats;
  Strings program_arguments;     // after --
  std::string driver;            // empty: recognise it
  bool allows_commands = false;  // an operand that is no WHAT is a command

  Strings backends;
  std::string variant;  // of one side of a comparison: only this one
  Strings params;
  std::string size;
  std::string threads;
  std::string cache = "warm";
  Strings filters;
  Strings excludes;
  std::string entry;  // of a Futhark program; empty for all

  BuildSettings build;
  std::string rev;
  Settings cmake_defines;
  bool no_rebuild = false;

  std::string device;
  Settings environment;
  std::string directory;  // that commands run in; empty for the current one
  bool no_shell = false;
  std::string prepare;
  int warmup = 0;

  std::uint64_t seed = default_seed;
  double budget = 0;
  double timeout = default_timeout_seconds;
  bool once = false;
  bool audit = false;
  bool sanitize = false;
  bool no_wait = false;
  bool shared_gpu = false;

  RemoteOptions venue;
  bool detach = false;

  // Beside --resume, where even a default value means something. It is not stored.
  std::set<std::string> typed_options;
};

// Leaves out what may change between a run and its resumption: the limits, --no-rebuild,
// --no-wait and --detach.
Json request_identity(const Request& request);

void to_json(Json& json, const Request& request);
void from_json(const Json& json, Request& request);

// 2026-12-25T10:00:00Z
std::string current_time_text();

// Why measuring stopped. Of several machines' endings, the latest here counts.
enum class Ending { finished, detached, broken, interrupted };

// What every job works with. The workdir is made when it is first needed.
class Context {
 public:
  Context(const std::string& chosen_workdir, std::string command_line);

  Workdir& workdir() { return workdir_ ? *workdir_ : workdir_.emplace(root_); }
  const fs::path& workdir_root() const { return root_; }
  Console& console() { return console_; }
  ListingWatch& listing() { return listing_; }

  // Where programs run, and what they are built for if that is not this machine.
  Host& host() { return *host_; }
  const std::optional<Target>& target() const { return target_; }
  void use_host(std::unique_ptr<Host> host, std::optional<Target> target) {
    host_ = std::move(host);
    target_ = std::move(target);
  }

  const std::string& command_line() const { return command_line_; }

  // The start of a run's or a comparison's record.
  Provenance provenance(const Request& request, const std::string& name) const;

  Ending ending = Ending::finished;

 private:
  fs::path root_;
  std::string command_line_;
  std::optional<Workdir> workdir_;
  Console console_;
  ListingWatch listing_{console_};
  std::unique_ptr<Host> host_ = std::make_unique<LocalHost>();
  std::optional<Target> target_;
};

}  // namespace paceline
