// A benchmark that a WHAT stands for, with every way in which it can run.
#pragma once

#include <functional>
#include <memory>

#include "projects/project.hpp"
#include "request/request.hpp"
#include "suite/selector.hpp"
#include "toolchains/builder.hpp"

namespace paceline {

struct FutharkSource;

// A program that is there already, a recipe for one, or a Futhark program to compile.
struct Way {
  Column column;
  Program program;
  std::optional<Recipe> recipe;
  std::shared_ptr<const FutharkSource> futhark;
};

struct Offer {
  BenchmarkInfo info;    // its name is the benchmark's in results
  std::string own_name;  // inside the program
  std::string origin;    // the WHAT, for messages
  std::vector<Way> ways;
  bool is_built_in = false;
  Params fixed_params;  // those of the manifest entry that it came from
  Selector selector;    // the parameters and the back end that a case's name gave
  std::optional<double> margin;
  bool is_from_manifest = false;
  bool is_from_source = false;  // its program is built already

  bool declares(const std::string& param) const {
    return info.params.contains(param) || fixed_params.contains(param);
  }
};

struct Offers {
  std::vector<Offer> benchmarks;
  std::vector<BenchmarkInfo> swept_entries;  // manifest entries, whose parameters are already fixed
  std::vector<Result> failures;              // what did not build, or could not say what it holds
  Settings revisions;                        // of the projects that were built, by suite
  Settings fetched_revisions;                // of those with a `git` source, for the record
  std::set<std::string> reached_settings;    // by those builds
  UseLocks use_locks;
};

// The compilers and builds of one request. Nothing is looked for until it is needed.
class Workshop {
 public:
  // Its request is for the context's target. `ticket` is as in ProjectSettings.
  Workshop(Context& context, Request request, std::string ticket = "");

  Context& context() const { return *context_; }
  const Request& request() const { return request_; }
  const std::string& ticket() const { return ticket_; }
  Toolchain& toolchain();
  std::vector<BuiltProgram> build(const std::vector<Recipe>& recipes);

  // Asks it on the machine where it will run. Throws CaseEnded.
  Json ask(Query::Kind kind, const Program& program, double least_timeout = 0) const;

  // Empty if no compiler was needed.
  Settings toolchain_summary() const { return toolchain_ ? toolchain_->summary() : Settings{}; }

 private:
  Context* context_;
  Request request_;
  std::string ticket_;
  std::optional<Toolchain> toolchain_;
  std::optional<Builder> builder_;
};

// Waits while another command measures, unless the request says not to.
Descriptor lock_for_building(const Request& request, Console& console);

Result build_failure(const CaseId& id, const std::string& errors, const fs::path& log);

}  // namespace paceline
