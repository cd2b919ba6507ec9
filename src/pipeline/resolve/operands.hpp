// Tells what each WHAT on the command line is, without building or running anything.
#pragma once

#include "request/request.hpp"
#include "suite/catalog.hpp"
#include "suite/selector.hpp"

namespace paceline {

struct Operand {
  enum class Kind { built_in, source, futhark, executable, command, manifest };

  Kind kind;
  std::string text;  // as typed
  fs::path path;     // absolute, of a source, an executable or a manifest
  Selector selector;
  std::string within;  // of a Futhark program, what follows its name: ":entry/arg0=10"
};

// Throws UserError, with the nearest names, for one that is none of these.
std::vector<Operand> read_operands(const Request& request);

// What a command without WHAT means: ./paceline.toml if there is one, or else `otherwise`.
Strings default_whats(const Strings& otherwise);

// How to end a sentence which says that the folder has no manifest: with one to start from.
std::string manifest_advice(const fs::path& folder);

// The built-in sources that hold a benchmark which the selector names.
std::vector<BuiltInSource> built_in_sources_for(const Selector& selector);

}  // namespace paceline
