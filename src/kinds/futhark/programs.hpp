// Builds the Futhark programs of one request, and finds out which back ends work here.
#pragma once

#include "kinds/futhark/builder.hpp"
#include "kinds/listing.hpp"

namespace paceline {

struct FutharkProgram {
  Program program;
  std::optional<Result> failure;  // of each of its cases
  std::string lack;               // the failure in one line, if it lies with the back end
};

class FutharkPrograms {
 public:
  FutharkPrograms(Workshop& workshop, bool needs_device)
      : workshop_(&workshop), needs_device_(needs_device) {}

  // Made once. A back end that was asked for is tried even where it looks hopeless.
  const FutharkProgram& program_for(const FutharkSource& source, const std::string& backend,
                                    bool is_asked_for);

  // Empty if no compiler was needed.
  const std::string& version() const { return version_; }

 private:
  FutharkProgram make(const FutharkSource& source, const FutharkBackend& backend,
                      bool is_asked_for);
  FutharkBuild build(const FutharkSource& source, const FutharkBackend& backend,
                     const fs::path& compiler, const FutharkOptions& options);

  Workshop* workshop_;
  bool needs_device_;
  std::string version_;
  std::map<fs::path, FutharkBuilder> builders_;
  std::map<std::pair<fs::path, std::string>, FutharkProgram> made_;
};

}  // namespace paceline
