// The files that come with paceline, such as the built-in benchmarks, and the variant files that
// lie beside any benchmark.
#pragma once

#include "model/description.hpp"
#include "process/files.hpp"
#include "suite/column.hpp"

namespace paceline {

// `part` is a folder of share/paceline, such as "harness", "suites" or "descriptions".
fs::path installed_folder(const std::string& part);

struct BuiltInSource {
  std::string suite;
  fs::path file;
  Description description;
};

// In order of suite and file. Their descriptions were generated when paceline was built.
std::vector<BuiltInSource> built_in_sources();

struct VariantFile {
  Column column;
  fs::path file;
};

// Files named STEM.BACKEND.VARIANT.cpp, or with a back end's own extension. STEM is the source's
// own, or `all` for every source of the folder; BACKEND is one of `backends`, or `cpu` for each
// that runs plain code. Where several give the same column, the more specific one counts.
std::vector<VariantFile> variants_beside(const fs::path& source, const Strings& backends);

bool is_variant_file(const fs::path& file, const Strings& backends);

}  // namespace paceline
