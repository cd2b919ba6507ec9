// What kinds list and prepare the programs of one request with.
#pragma once

#include <set>

#include "kinds/listing.hpp"
#include "request/context.hpp"
#include "toolchains/builder.hpp"

namespace paceline {

// For building, a back end that was asked for needs no device.
enum class Purpose { measuring, building };

// No compiler is looked for until it is needed.
class BuildContext {
 public:
  // Builds with the same `job_id` share a project's folder without looking at its sources again.
  BuildContext(Context& command, Request request, Purpose purpose = Purpose::measuring,
               std::string job_id = "");

  Context& command() const { return *command_; }
  Console& console() const { return command_->console(); }
  Workdir& workdir() const { return command_->workdir(); }
  const Request& request() const { return request_; }  // for the command's target
  const Columns& columns() const { return columns_; }  // of -b
  Purpose purpose() const { return purpose_; }
  const std::string& job_id() const { return job_id_; }

  // Whether the user named this back end, with -b or in a case's name.
  bool is_asked_for(const Benchmark& benchmark, const Column& column) const;

  Toolchain& toolchain();
  std::vector<BuiltProgram> build(const std::vector<Recipe>& recipes);
  bool is_first_mention(const std::string& thing) { return mentioned_.insert(thing).second; }
  Descriptor lock_machine() const { return lock_for_building(request_, console()); }

  // These ask the program on the machine where it will run, and throw CaseEnded.
  Description describe(const Program& program) const;
  std::string find_device(const Program& program) const;

  // For the record: the compilers that were needed.
  void note_tool(const std::string& name, const std::string& version) { tools_[name] = version; }
  Settings tools() const;

 private:
  Context* command_;
  Request request_;
  Columns columns_;
  Purpose purpose_;
  std::string job_id_;
  std::optional<Toolchain> toolchain_;
  std::optional<Builder> builder_;
  Settings tools_;
  std::set<std::string> mentioned_;
};

}  // namespace paceline
