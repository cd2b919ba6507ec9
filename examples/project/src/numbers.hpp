// Reads whole numbers from text.
#pragma once

#include <cstdint>
#include <string_view>

// Any character that is no digit ends a number.
std::uint64_t sum_numbers(std::string_view text);
