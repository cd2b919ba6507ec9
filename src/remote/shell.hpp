// Runs scripts in a POSIX shell on another machine, and tells their failure from the link's.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>

#include "model/command.hpp"
#include "process/files.hpp"
#include "remote/address.hpp"

namespace paceline {

class LinkLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ShellCall {
  std::string script;
  std::string input;
  fs::path input_file;  // follows `input`
  bool is_after_setup = false;
  // The input stays open and gets a byte now and then, for a program that calls `end_with_input`.
  bool is_watched = false;
  std::function<void(const std::string&)> on_line;  // takes the output, in place of the reply
  std::function<void()> on_wait;
  // Sees each line first. If it has an answer, that goes to the input, and the line no further.
  std::function<std::optional<std::string>(const std::string&)> answer;
};

struct ShellReply {
  int status = 0;
  Strings lines;
  std::string errors;
};

class Shell {
 public:
  struct Transport {
    std::string label;
    Command command;      // it runs here, and has a shell there run one more argument
    Strings typed_words;  // the same, as a user would type it; empty if "there" is here
    std::string setup;
    std::shared_ptr<void> connection;  // that `command` needs to stay open
  };

  explicit Shell(Transport transport) : transport_(std::move(transport)) {}

  const std::string& label() const { return transport_.label; }

  // Throws LinkLost, or UserError if --setup fails.
  ShellReply run(const ShellCall& call) const;

  // The script's output. Its failure is the UserError "cannot `purpose` on LABEL: the reason".
  Strings require(const ShellCall& call, const std::string& purpose) const;

  // A line to paste here, which runs `line` there.
  std::string pasteable(const std::string& line) const;

 private:
  std::string after_setup(const std::string& script) const;

  Transport transport_;
};

// These throw UserError, with what to do, if the machine cannot be reached.
std::unique_ptr<Shell> open_ssh(const Address& address, const RemoteOptions& options);
std::unique_ptr<Shell> open_adb(const Address& address, const RemoteOptions& options);

std::unique_ptr<Shell> open_local_shell();

}  // namespace paceline
