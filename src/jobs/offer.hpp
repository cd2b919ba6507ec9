// A benchmark that a WHAT stands for, with every way in which it can run.
#pragma once

#include <functional>
#include <memory>

#include "build/builder.hpp"
#include "jobs/request.hpp"
#include "suite/selector.hpp"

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

  bool declares(const std::string& param) const {
    return info.params.contains(param) || fixed_params.contains(param);
  }
};

struct Offers {
  std::vector<Offer> benchmarks;
  std::vector<BenchmarkInfo> swept_entries;  // manifest entries, whose parameters are already fixed
  std::vector<Result> failures;              // what did not build, or could not say what it holds
  Strings revisions;                         // of the projects that were built
};

// The compilers and builds of one request. Nothing is looked for until it is needed.
class Workshop {
 public:
  // Its request is for the context's target.
  Workshop(Context& context, Request request);

  Context& context() const { return *context_; }
  const Request& request() const { return request_; }
  Toolchain& toolchain();
  std::vector<BuiltProgram> build(const std::vector<Recipe>& recipes);

  // Asks it on the machine where it will run. Throws CaseEnded.
  Json ask(Inquiry::Kind kind, const Program& program, double least_timeout = 0) const;

  // Empty if no compiler was needed.
  Settings toolchain_summary() const { return toolchain_ ? toolchain_->summary() : Settings{}; }

 private:
  Context* context_;
  Request request_;
  std::optional<Toolchain> toolchain_;
  std::optional<Builder> builder_;
};

Result build_failure(const CaseId& id, const std::string& errors, const fs::path& log);

}  // namespace paceline
