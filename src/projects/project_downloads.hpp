// A manifest's archives and data in the workdir: fetched once, and never there in part.
#pragma once

#include "projects/project.hpp"

namespace paceline {

// Each of these throws UserError.

// Downloads a file whose SHA-256 is not known yet, keeps it under that, and returns it.
std::string learn_sha256(const std::string& url, const Workdir& workdir,
                         const OnBuildOutput& on_output);

// The folder of the unpacked files. If the archive holds just one folder, that one.
fs::path fetch_archive(const Download& archive, const Workdir& workdir,
                       const OnBuildOutput& on_output);

// A folder with all of the data. A local file is copied as it is now, and folders with its former
// contents are removed once they are not in use.
fs::path fetch_data(const std::vector<Download>& data, const Workdir& workdir,
                    const OnBuildOutput& on_output, UseLocks& use_locks);

// For a suite and its components, asks again for all that can change at its origin: branches, tags,
// and data without a SHA-256.
void refresh_sources(const ManifestSuite& suite, const Workdir& workdir,
                     const OnBuildOutput& on_output);

}  // namespace paceline
