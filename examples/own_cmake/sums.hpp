// The project's own library.
#pragma once

#include <cstddef>

double sum_of(const double* values, std::size_t count);
