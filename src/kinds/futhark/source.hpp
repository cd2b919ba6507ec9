// A Futhark program with all that it reads, and copies of it. `futhark bench` writes executables,
// random inputs and outputs beside the program, so it only ever gets a copy.
#pragma once

#include <map>
#include <set>

#include "kinds/futhark/driver/spec.hpp"
#include "kinds/futhark/options.hpp"
#include "model/run.hpp"
#include "process/child.hpp"
#include "process/files.hpp"

namespace paceline {

struct FutharkSource {
  fs::path file;  // absolute
  std::string text;
  std::vector<FutharkDataset> datasets;
};

// Needs no compiler. `origin` names the file in errors.
FutharkSource read_futhark_source(const fs::path& file, const std::string& origin,
                                  const FutharkOptions& options);

inline constexpr const char* futhark_advice = "install futhark, and put it on the PATH";

// As a shell would find it under that environment.
std::optional<fs::path> find_program_under(const Settings& environment, const std::string& name);

// What the compiler said of a failure, without its closing request for feedback.
std::string futhark_complaint(const Finished& finished);

// One line of a complaint. Futhark's own first line says only that a tool failed.
std::string futhark_reason(const std::string& output);

class FutharkFiles {
 public:
  // Asks the compiler for the imports.
  FutharkFiles(const FutharkSource& source, const fs::path& compiler,
               const FutharkOptions& options);

  // What the compiler said if the program or an import is not valid Futhark.
  const std::string& error() const { return error_; }

  const std::set<fs::path>& data_files() const { return data_; }

  // Changes with the program, its imports, its data files and its tuning file.
  std::string identity() const;

  // Where the program lies in a copy under `root`.
  fs::path place_in(const fs::path& root) const { return root / program_.relative_path(); }

  // Copies the sources and links to the rest.
  void copy_to(const fs::path& root) const;

 private:
  void add_data_file(const std::string& name);
  void add_files_in_script(const std::string& script);

  fs::path program_;
  std::map<fs::path, std::string> sources_;
  std::set<fs::path> data_;
  std::string error_;
};

}  // namespace paceline
