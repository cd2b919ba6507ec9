// Lists the benchmarks of a program that is there already, through its driver.
#pragma once

#include "drivers/session.hpp"
#include "kinds/kind.hpp"

namespace paceline {

// With the request's environment, arguments and options for that driver.
Program program_for(const std::string& driver, Command command, const Request& request);

// The file or folder in a checkout of the request's revision, if it has one.
fs::path at_revision(const fs::path& path, BuildContext& context);

// Adds each of them as a copy of `pattern`. Their names go below the pattern's, if it has one. A
// command is a single benchmark.
void list_program(const Program& program, const Benchmark& pattern, BuildContext& context,
                  Listing& listing);

// The same for a description that is at hand.
void list_described(const Description& description, Program program, const Benchmark& pattern,
                    Listing& listing);

// For a program that could not say what it holds.
Result listing_failure(const Program& program, const Benchmark& pattern, const CaseEnded& ended);

}  // namespace paceline
