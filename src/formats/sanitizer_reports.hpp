// Reads what sanitizers print, and puts their first finding into one line: the tool, the kind of
// fault and the user's line.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace paceline {

// For the frames that addr2line or a sanitizer prints.
// " at k.cpp:12", for the first of the lines that names a source outside the harness and the
// system. Empty if there is none.
std::string at_users_line(std::span<const std::string> frames);

// The first finding of AddressSanitizer or UBSan in a program's output.
std::optional<std::string> host_sanitizer_finding(const std::string& output);

struct ComputeSanitizerReport {
  std::string finding;    // empty if there is none
  bool is_clean = false;  // its summary counts no error
  std::string complaint;  // the first other thing that it said, such as why it could not check
};

// `tool` is memcheck, initcheck or racecheck.
ComputeSanitizerReport read_compute_sanitizer(const std::string& tool, const std::string& output);

}  // namespace paceline
