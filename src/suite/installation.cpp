#include "suite/installation.hpp"

#include "model/error.hpp"

namespace paceline {

fs::path installed_folder(const std::string& part) {
  // In a build folder, and after `cmake --install`.
  for (const char* data : {"share/paceline", PACELINE_DATA_FROM_BIN}) {
    const fs::path folder = own_folder() / data / part;
    if (fs::is_directory(folder)) return fs::canonical(folder);
  }
  throw UserError("{} is missing; install paceline with `cmake --install`, not by copying it",
                  (own_folder() / PACELINE_DATA_FROM_BIN / part).lexically_normal().string());
}

}  // namespace paceline
