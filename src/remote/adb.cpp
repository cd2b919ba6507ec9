// A shell on a device, through the user's own adb.

#include "model/error.hpp"
#include "process/child.hpp"
#include "remote/shell.hpp"

namespace paceline {
namespace {

// By serial. After a heading, `adb devices` has a line SERIAL<tab>STATE for each.
Settings adb_device_states() {
  if (!find_program("adb")) throw UserError("there is no adb; install the package adb");
  const Finished listed = run_tool({{"adb", "devices"}}, after_seconds(60));
  if (!listed.exit.ok())
    throw UserError("adb devices {}: {}", listed.exit.describe(), last_line(listed.errors));
  Settings states;
  for (const std::string& line : split(listed.output, '\n')) {
    const Strings fields = split(trim(line), '\t');
    if (fields.size() == 2) states[fields[0]] = fields[1];
  }
  return states;
}

std::string choose_serial(std::string wanted, const Settings& states) {
  if (wanted.empty()) wanted = variable_or("ANDROID_SERIAL", "");
  Strings serials;
  for (const auto& [serial, state] : states) serials.push_back(serial);
  if (serials.empty()) {
    throw UserError(
        "adb sees no device; plug one in and turn on USB debugging, or run `adb connect "
        "HOST:PORT`");
  }
  if (wanted.empty() && serials.size() > 1) {
    throw UserError("adb sees several devices ({}); choose one, as in --on adb://{}", join(serials),
                    serials.front());
  }
  if (wanted.empty()) return serials.front();
  if (!states.contains(wanted))
    throw UserError("adb sees no device {}; it sees {}", wanted, join(serials));
  return wanted;
}

std::string advice_for_state(const std::string& state) {
  if (state == "unauthorized" || state == "authorizing")
    return "unlock it, and allow USB debugging in the prompt on its screen";
  if (state.starts_with("no permissions")) {
    return "install android-sdk-platform-tools-common for its udev rule, and join the group "
           "plugdev";
  }
  return "let it finish starting, or run `adb reconnect`";
}

}  // namespace

std::unique_ptr<Shell> open_adb(const Address& address, const RemoteOptions& options) {
  const Settings states = adb_device_states();
  const std::string serial = choose_serial(address.place, states);
  if (const std::string& state = states.at(serial); state != "device")
    throw UserError("the device {} is {}; {}", serial, state, advice_for_state(state));
  const Command shell{{"adb", "-s", serial, "shell"}};
  return std::make_unique<Shell>(
      Shell::Transport{address.label, shell.with({"-T"}), shell.argv, options.setup});
}

}  // namespace paceline
