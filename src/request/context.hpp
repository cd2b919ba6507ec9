// What every stage of a command works with.
#pragma once

#include <memory>
#include "remote/host.hpp"
#include "request/console.hpp"
#include "request/listing_watch.hpp"
#include "request/request.hpp"
#include "store/workdir.hpp"

namespace paceline {

class Context {
 public:
  // Its programs run on this machine. The workdir is made when it is first needed.
  Context(const std::string& chosen_workdir, std::string command_line);

  // For the part of that command whose programs run on `host`. `target` is what they are built for,
  // if that is not this machine.
  Context(const Context& command, std::unique_ptr<Host> host, std::optional<Target> target = {});

  Workdir& workdir();
  const fs::path& workdir_root() const { return shared_->root; }
  Console& console() { return shared_->console; }
  const std::string& command_line() const { return shared_->command_line; }

  Host& host() { return *host_; }
  const std::optional<Target>& target() const { return target_; }
  ListingWatch& listing() { return listing_; }

  // The start of a run's or a comparison's record.
  Provenance provenance(const Request& request, const std::string& name) const;

 private:
  struct Shared {
    fs::path root;
    std::string command_line;
    std::optional<Workdir> workdir;
    Console console;
  };

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::unique_ptr<Host> host_;
  std::optional<Target> target_;
  ListingWatch listing_{shared_->console};
};

// Waits while another command measures, unless the request says not to.
Descriptor lock_for_building(const Request& request, Console& console);

// 2026-12-25T10:00:00Z
std::string current_time_text();

}  // namespace paceline
