// The Matrix Market reader of spmv and bfs. The harness and src/ use some of the same names, so
// this is compiled apart from the other parsers.
#pragma once

#include <string>

namespace paceline::test {

// False if the reader refuses the file. Throws if it accepts an entry outside the matrix.
bool accepts_matrix(const std::string& path);

}  // namespace paceline::test
