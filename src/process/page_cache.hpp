// Moves files to other physical memory. Caches and branch predictors see physical addresses, so two
// copies of one program can differ in speed by 10% for as long as they stay in the page cache.
#pragma once

#include <random>

#include "model/text.hpp"

namespace paceline {

// Drops the files from the page cache, and reads them again in random order. It has no effect on
// pages that a process has mapped, or on a file system that lives in memory.
void move_to_new_pages(Strings files, std::mt19937_64& random);

}  // namespace paceline
