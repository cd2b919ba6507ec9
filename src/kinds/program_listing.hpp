// The benchmarks of programs that paceline does not compile itself: executables and commands.
#pragma once

#include "kinds/listing.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

// With the request's environment, arguments and options for that driver.
Program program_for(const std::string& driver, Command command, const Request& request);

// Asks the program for its benchmarks, and offers each as a copy of `pattern`. Their names go below
// the pattern's, if it has one. A program that cannot answer is a failure among the offers.
void offer_program(const Program& program, const Offer& pattern, const Workshop& workshop,
                   Offers& offers);

void offer_executable_or_command(const Operand& operand, Workshop& workshop, Offers& offers);

}  // namespace paceline
