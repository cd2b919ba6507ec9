// Tells paceline-worker where the program was when it crashed.
#pragma once

namespace paceline::detail {

// From now on, a crash writes a `crash` event with its frames to the descriptor, and the program
// then dies by its signal. It does nothing under AddressSanitizer, whose own report says more.
void report_crashes(int descriptor);

// For a forked child. It is async-signal-safe.
void stop_reporting_crashes();

// Says what an access to a forbidden address means, such as "the call went past the end of y", or
// gives null. A text makes the case wrong. It is called in a signal handler.
inline const char* (*describe_fault_address)(const void* address) = nullptr;

}  // namespace paceline::detail
