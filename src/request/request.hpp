// What the command line asks for: which cases, built how, and run under what.
#pragma once

#include <map>
#include "protocol/plan.hpp"
#include "remote/address.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

// Each member has a row in option_table.cpp, which gives it its flag and stores it for --resume.
struct Request {
  Strings whats;
  Strings program_arguments;     // after --
  std::string driver;            // empty: recognise it
  bool allows_commands = false;  // an operand that is no WHAT is a command

  Strings backends;
  std::string variant;  // of one side of a comparison: only this one
  Strings params;
  std::string size;
  std::string threads;
  std::string cache = "warm";
  Strings filters;
  Strings excludes;
  std::string entry;  // of a program with several entry points; empty for all

  BuildSettings build;
  std::string rev;
  Settings cmake_defines;
  bool no_rebuild = false;

  std::string device;
  Settings environment;
  bool no_shell = false;
  std::string prepare;
  int warmup = 0;

  std::uint64_t seed = default_seed;
  double budget = 0;
  double timeout = default_timeout_seconds;
  bool once = false;
  bool sanitize = false;
  Settings harness_options;  // as in a Plan
  bool no_wait = false;
  bool shared_gpu = false;

  RemoteOptions remote;
  std::string place;  // SUITE/NAME on a device, if not the benchmark's own
  bool detach = false;

  // These two are not stored.
  std::string directory;                          // that commands run in, if not `folder()`
  std::multimap<std::string, std::string> typed;  // by long flag; even a default value is here

  // The one that it was typed in, from which its relative paths start. That is the current folder,
  // unless it is resumed from another.
  fs::path folder() const { return build.folder.empty() ? fs::current_path() : build.folder; }
  void set_folder(const fs::path& typed_in) { build.folder = remote.folder = typed_in; }
};

}  // namespace paceline
