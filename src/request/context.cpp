#include "request/context.hpp"

#include <fmt/chrono.h>
#include <ctime>
#include "process/machine_lock.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "remote/host.hpp"
#include "request/overwriting.hpp"

namespace paceline {

Context::Context(const std::string& chosen_workdir, std::string command_line)
    : host_(std::make_unique<LocalHost>()) {
  shared_->root = Workdir::locate(chosen_workdir);
  shared_->command_line = std::move(command_line);
  protect_input(Workdir::store_file_in(shared_->root));
}

Context::Context(const Context& command, std::unique_ptr<Host> host, std::optional<Target> target)
    : shared_(command.shared_), host_(std::move(host)), target_(std::move(target)) {}

Workdir& Context::workdir() {
  return shared_->workdir ? *shared_->workdir : shared_->workdir.emplace(shared_->root);
}

Provenance Context::provenance(const Request& request, const std::string& name) const {
  return {
      .name = name,
      .started = current_time_text(),
      .complete = false,
      .environment = request.environment,
      .revision = is_working_tree(request.rev) ? current_revision(request.folder()) : request.rev,
      .command_line = command_line(),
      .seed = request.seed};
}

Descriptor lock_for_building(const Request& request, Console& console) {
  if (request.no_wait) return {};
  return lock_machine(Work::building, [&](const std::string& text) { console.note(text); });
}

std::string current_time_text() {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace paceline
