// The fields of an `open` request, typed. A new option is one more member here: paceline-worker
// hands on a plan's `harness_options` without reading them.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/channel.hpp"
#include "core/method.hpp"
#include "paceline/decimal.hpp"

namespace paceline::detail {

class Options {
  Request unread_;  // first, since each member below takes its field out of it

 public:
  explicit Options(Request request) : unread_(std::move(request)) {}

  // What the case computes, and where.
  std::string benchmark = text("benchmark");
  std::map<std::string, std::string> params = with_prefix("p.");
  std::uint64_t seed = std::strtoull(text("seed").c_str(), nullptr, 10);
  std::string device = text("device");
  int threads = static_cast<int>(number("threads").value_or(0));

  // How it is checked.
  bool is_first_process = text("check") != "0";  // later ones take over its check and its method
  bool once = flag("once");
  bool audit = flag("audit");
  bool sanitize = flag("sanitize");
  bool holds_inputs = flag("hold");
  bool holds_formulas = flag("hold_formulas");
  std::string reference_file = text("reference_file");
  std::string carry = text("carry");

  // In place of the check, elements outside a tolerance are counted as the metric `mismatches`.
  // A part of the tolerance that is not given is the array's own.
  bool counts_mismatches = flag("count_mismatches");
  std::optional<double> float_relative = number("float_relative");
  std::optional<double> integer_relative = number("integer_relative");
  std::optional<double> absolute = number("absolute");
  bool starts_from_zeros = flag("zeroed");  // in outputs, scratch and guard bands, not poison

  // How it is timed.
  bool is_cold = text("cache") == "cold";
  bool shares_gpu = flag("shared_gpu");
  bool wants_energy = flag("energy");
  bool times_first_sight = flag("first_sight");
  double batch_seconds = number("batch_seconds").value_or(1e-3);
  Method method{static_cast<long>(number("batch").value_or(0)), text("clock") == "device",
                state_named(text("state")), text("without_gaps") != "0"};

  bool wants_other_inputs() const {
    return is_first_process ? !once || audit : method.state == State::new_inputs;
  }

  // These are about the check, which later processes would not repeat.
  bool wants_one_process() const { return audit || counts_mismatches; }

  // The digest of the right outputs, as the first process has found it; 0 if there is none.
  std::uint64_t carried_digest() const { return std::strtoull(carry.c_str(), nullptr, 10); }

  // The names of the fields that this harness does not know.
  Strings unknown() const {
    Strings names;
    for (const auto& [name, value] : unread_.fields) names.push_back(name);
    return names;
  }

 private:
  std::string text(const std::string& key) {
    auto field = unread_.fields.extract(key);
    return field ? std::move(field.mapped()) : "";
  }

  bool flag(const std::string& key) { return text(key) == "1"; }
  std::optional<double> number(const std::string& key) { return decimal_number(text(key)); }

  std::map<std::string, std::string> with_prefix(const std::string& prefix) {
    std::map<std::string, std::string> found;
    for (const std::string& key : unknown()) {
      if (key.starts_with(prefix)) found[key.substr(prefix.size())] = text(key);
    }
    return found;
  }
};

}  // namespace paceline::detail
