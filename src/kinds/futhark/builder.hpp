// Compiles one Futhark program in the workdir, for any of its back ends.
#pragma once

#include "kinds/futhark/backends.hpp"
#include "kinds/futhark/source.hpp"
#include "store/workdir.hpp"

namespace paceline {

struct FutharkBuild {
  fs::path script;  // runs `futhark bench` on the executable; empty if there is none
  fs::path executable;
  std::string error;
  bool is_source_error = false;  // no back end would compile it
  fs::path log;
};

// The name of the data set's spec file, which lies beside the script.
std::string futhark_spec_name(const FutharkDataset& dataset);

class FutharkBuilder {
 public:
  FutharkBuilder(const FutharkSource& source, const fs::path& compiler, FutharkOptions options,
                 Settings environment, const Workdir& workdir);

  // A build is reused while the files, the options, the environment and the compilers stay the
  // same. `on_work` is called if it cannot be.
  FutharkBuild build(const FutharkBackend& backend, const std::function<void()>& on_work);

 private:
  std::string settings_digest(const FutharkBackend& backend) const;
  void prepare_data();
  void compile(const FutharkBackend& backend, FutharkBuild& build) const;

  const FutharkSource* source_;
  fs::path compiler_;
  FutharkOptions options_;
  Settings environment_;
  FutharkFiles files_;
  fs::path home_;
  bool has_tried_data_ = false;
};

}  // namespace paceline
