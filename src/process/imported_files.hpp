// The files that a script in Python, JavaScript, Ruby or the like imports, by a look at its text.
#pragma once

#include "model/command.hpp"
#include "process/files.hpp"

namespace paceline {

// Directly or through others, from the script's own folder, the call's, or a search path such as
// PYTHONPATH. Installed packages are not looked for.
std::vector<fs::path> imported_files(const fs::path& script, const Command& call);

// The file that `python -m NAME` starts with; empty if it is not among those folders.
fs::path python_module_file(const std::string& name, const Command& call);

}  // namespace paceline
