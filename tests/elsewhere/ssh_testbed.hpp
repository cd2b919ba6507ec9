// Runs a script whose `paceline` works on the host `box`, through a real sshd.
#pragma once

#include "elsewhere/testbed.hpp"

namespace paceline::test {

class Ssh : public Testbed {
 protected:
  // The files and folders in `hidden` are empty on the host.
  std::string over_ssh(const std::string& script, const Strings& hidden = {}) const {
    return script_under(
        {"env", "HIDDEN_FROM_BOX=" + join(hidden, " "), source_file("tests/testbed/with-sshd")},
        R"(--on ssh://box --ssh-config "$SSH_CONFIG" --remote-dir "$remote" --no-wait)", script);
  }
};

}  // namespace paceline::test
