// The compilers and flags that benchmarks are built with.
#pragma once

#include <map>

#include "build/compiler.hpp"
#include "model/run.hpp"

namespace paceline {

// As the user gave them.
struct BuildSettings {
  std::string cxx;
  std::string cxxflags;
  std::string cudaflags;
  std::string link;
  std::string sycl;     // the SYCL compiler's root
  std::string ur;       // an install prefix of Unified Runtime
  std::string adapter;  // of Unified Runtime
};

class Toolchain {
 public:
  // Throws UserError if there is no such compiler or adapter.
  explicit Toolchain(const BuildSettings& settings);

  const Compiler& cxx() const { return cxx_; }
  const std::optional<Compiler>& nvcc();
  const std::optional<Compiler>& sycl();
  const BuildSettings& settings() const { return settings_; }

  // The defaults, then the user's with their paths made absolute.
  const Strings& cxx_flags() const { return cxx_flags_; }
  const Strings& cuda_flags() const { return cuda_flags_; }
  const Strings& link_flags() const { return link_flags_; }

  // The source files among --link.
  const std::vector<fs::path>& linked_sources() const { return linked_sources_; }

  bool has_header(const std::string& header);

  // For a run's record.
  Settings summary() const;

 private:
  BuildSettings settings_;
  Compiler cxx_;
  std::optional<Compiler> sycl_;
  std::optional<Compiler> nvcc_;
  bool looked_for_nvcc_ = false;
  Strings cxx_flags_;
  Strings cuda_flags_;
  Strings link_flags_;
  std::vector<fs::path> linked_sources_;
  std::map<std::string, bool> headers_;
};

}  // namespace paceline
