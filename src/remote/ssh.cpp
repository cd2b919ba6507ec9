// A shell through the user's own ssh, with one connection for all calls.
#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>

#include "model/error.hpp"
#include "process/interrupt.hpp"
#include "process/output_log.hpp"
#include "process/spawn.hpp"
#include "remote/shell.hpp"

namespace paceline {
namespace {

// An ssh ControlMaster. It lasts while its input is open, and so no longer than this process.
class SharedConnection {
 public:
  SharedConnection() = default;
  SharedConnection(const SharedConnection&) = delete;
  SharedConnection& operator=(const SharedConnection&) = delete;
  ~SharedConnection() {
    if (master_.id == 0) return;
    kill(master_.id, SIGKILL);
    waitpid(master_.id, nullptr, 0);
  }

  std::string socket() const { return folder_.path() / "link"; }

  // False if ssh ends first. It may ask for a password, or about a host's key.
  bool open(const Command& command) {
    auto [input, held] = make_pipe();
    held_ = std::move(held);
    const Descriptor log(::open(log_file().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    master_ = spawn(command, {{0, input.get()}, {2, log.get()}}, SIGKILL, ProcessGroup::ours);
    while (!fs::exists(socket())) {
      if (waitpid(master_.id, nullptr, WNOHANG) != 0) {
        master_.id = 0;
        throw_if_interrupted();
        return false;
      }
      sleep_unless_interrupted(0.01);
    }
    return true;
  }

  std::string errors() const { return read_file(log_file()); }

 private:
  fs::path log_file() const { return folder_.path() / "log"; }

  ScratchFolder folder_;
  Descriptor held_;
  Spawned master_;
};

// Port=2222 is what follows -o; -p2222 and '-i key' are options as they stand.
Strings ssh_options_of(const RemoteOptions& options, bool with_switches) {
  Strings words;
  if (!options.ssh_config.empty())
    words = {"-F", fs::absolute(options.folder / options.ssh_config)};
  for (const std::string& option : options.ssh_options) {
    if (!option.starts_with('-')) {
      words.insert(words.end(), {"-o", option});
    } else if (with_switches) {
      std::ranges::copy(shell_words(option), std::back_inserter(words));
    }
  }
  return words;
}

}  // namespace

std::unique_ptr<Shell> open_ssh(const Address& address, const RemoteOptions& options) {
  if (!find_program("ssh")) throw UserError("there is no ssh; install openssh-client");
  // Only as a URL may a host have a port.
  const bool has_port =
      std::ranges::count(address.place, ':') == 1 || address.place.find('[') != std::string::npos;
  const std::string host = (has_port ? "ssh://" : "") + address.place;
  auto connection = std::make_shared<SharedConnection>();
  const Command shared{.argv = {"ssh", "-T", "-o", "RemoteCommand=none", "-o", "ControlPersist=no",
                                "-o", "ControlPath=" + connection->socket()},
                       .directory = options.folder};

  // Of two values, ssh takes the first, so the user's come before the limits on silence.
  const Command master = shared.with({"-o", "ControlMaster=yes"})
                             .with(ssh_options_of(options, true))
                             .with({"-o", "ServerAliveInterval=10", "--", host, "cat"});
  if (!connection->open(master)) {
    std::string errors = connection->errors();
    std::erase(errors, '\r');
    throw UserError("cannot connect to {}: {}", address.label, trim(errors));
  }
  // If the connection is gone, a call must fail, and not make a new one.
  const Command call = shared
                           .with({"-o", "ControlMaster=no", "-o", "ProxyCommand=false", "-o",
                                  "ClearAllForwardings=yes"})
                           .with(ssh_options_of(options, false))
                           .with({"--", host});
  const Command typed = Command{{"ssh"}}.with(ssh_options_of(options, true)).with({host});
  return std::make_unique<Shell>(
      Shell::Transport{address.label, call, typed.argv, options.setup, connection});
}

}  // namespace paceline
