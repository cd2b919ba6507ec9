#include "remote/address.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/error.hpp"
#include "model/result.hpp"

namespace paceline {
namespace {

Address parse_address(const std::string& typed) {
  using Kind = Address::Kind;
  const std::map<std::string, Kind> schemes{
      {"local", Kind::local}, {"ssh", Kind::ssh}, {"adb", Kind::adb}, {"slurm", Kind::slurm}};
  const std::string text(trim(typed));
  const std::size_t divider = text.find("://");
  const std::string scheme = lower_case(text.substr(0, divider));
  std::string place = divider == std::string::npos ? "" : text.substr(divider + 3);
  if (place.ends_with('/')) place.pop_back();

  const auto known = schemes.find(scheme);
  const bool is_plain =
      !place.starts_with('-') && place.find_first_of("/ \t\n") == std::string::npos;
  if (known == schemes.end() || !is_plain || (known->second == Kind::ssh && place.empty()) ||
      (known->second == Kind::local && !place.empty())) {
    throw UserError(
        "--on {}: it must be ssh://[USER@]HOST, adb://[SERIAL], slurm://[PARTITION] or local",
        typed);
  }
  if (place == local_machine) return {known->second, place, scheme + "://" + place};
  return {known->second, place, place.empty() ? scheme : place};
}

void refuse_idle_options(const RemoteOptions& options, const std::vector<Address>& addresses) {
  using Kind = Address::Kind;
  const auto has = [&](Kind kind) {
    return std::ranges::count(addresses, kind, &Address::kind) > 0;
  };
  const auto require = [](bool is_given, bool has_use, const char* flags, const char* address) {
    if (is_given && !has_use) throw UserError("{} has no use without --on {}", flags, address);
  };
  require(!options.ssh_options.empty() || !options.ssh_config.empty(), has(Kind::ssh),
          "--ssh-option or --ssh-config", "ssh://HOST");
  require(!options.slurm_options.empty() || options.slurm_jobs > 0, has(Kind::slurm),
          "--slurm-option or --slurm-jobs", "slurm://");
  require(!options.remote_folder.empty(), has(Kind::ssh) || has(Kind::adb), "--remote-dir",
          "ssh://HOST or adb://");
  require(!options.setup.empty(), has(Kind::ssh) || has(Kind::adb) || has(Kind::slurm), "--setup",
          "ssh://HOST or slurm://");
  if (!options.toolchain_file.empty() && has(Kind::slurm))
    throw UserError("--toolchain does not go with slurm://, whose jobs build for their own nodes");
}

}  // namespace

std::vector<Address> addresses_of(const RemoteOptions& options) {
  std::vector<Address> addresses;
  std::set<std::string> labels;
  for (const std::string& text : options.on.empty() ? Strings{local_machine} : options.on) {
    Address address = parse_address(text);
    for (const Address& earlier : addresses) {
      if (earlier.kind == address.kind && earlier.place == address.place)
        throw UserError("--on {} is given twice", text);
    }
    if (!labels.insert(address.label).second) address.label = text;
    addresses.push_back(address);
  }
  refuse_idle_options(options, addresses);
  return addresses;
}

}  // namespace paceline
