// The results of one command, and the circumstances under which they were measured.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace paceline {

using Settings = std::map<std::string, std::string>;

inline constexpr std::uint64_t default_seed = 1;

struct Machine {
  std::string hostname;
  std::string os;
  std::string architecture;
  std::string cpu;
  std::int64_t cores = 0;  // that the process may use
  std::int64_t memory_bytes = 0;
  Settings environment;  // only the few variables that are known to change times

  bool operator==(const Machine&) const = default;

  static void list_fields(auto& field) {
    field.optional("hostname", &Machine::hostname);
    field.optional("os", &Machine::os);
    field.optional("architecture", &Machine::architecture);
    field.optional("cpu", &Machine::cpu);
    field.optional("cores", &Machine::cores);
    field.optional("memory_bytes", &Machine::memory_bytes);
    field.sparse("environment", &Machine::environment);
  }
};

// What runs and comparisons both record about themselves.
struct Provenance {
  std::string name;      // given with --save; empty otherwise
  std::string started;   // 2026-12-25T10:00:00Z
  bool complete = true;  // false while it goes on, and if it was interrupted
  std::map<std::string, Machine> machines;
  Settings toolchain;    // "cxx", "cxxflags", "nvcc", "cudaflags", "link"
  Settings environment;  // what --env set, and nothing else
  std::string revision;  // of the current folder's git checkout, with "-dirty" if it has changes
  std::string command_line;
  std::uint64_t seed = default_seed;
  std::string repository;  // the web address at which `revision` can be seen; often empty
  std::string selection;   // equal in runs that asked for the same cases; empty if unknown

  static void list_fields(auto& field) {
    field.optional("name", &Provenance::name);
    field.optional("started", &Provenance::started);
    field.optional("complete", &Provenance::complete);
    field.optional("machines", &Provenance::machines);
    field.optional("toolchain", &Provenance::toolchain);
    field.optional("environment", &Provenance::environment);
    field.optional("revision", &Provenance::revision);
    field.optional("repository", &Provenance::repository);
    field.optional("command_line", &Provenance::command_line);
    field.optional("seed", &Provenance::seed);
    field.sparse("selection", &Provenance::selection);
  }
};

struct Run {
  Provenance about;
  std::vector<Result> results;
};

}  // namespace paceline
