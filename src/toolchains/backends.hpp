// The back ends and optional libraries: what each needs, and how to get what is missing.
#pragma once

#include <span>

#include "suite/column.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

// What is missing and how to get it, in one line; nothing if all is there.
using Unavailable = std::optional<std::string>;

struct Backend {
  const char* name;
  Unavailable (*check_toolchain)(Toolchain&);

  // For one with a device of its own, which a small program is built to ask for.
  const char* device_advice = nullptr;
  bool (*may_have_device)(Toolchain&) = nullptr;  // a quick look, to spare building that program

  bool has_device() const { return device_advice != nullptr; }
};

Strings backend_names();
const Backend* find_backend(const std::string& name);

struct OptionalLibrary {
  const char* name;
  Columns needed_by;  // among the built-in suites; a user's variant gets it if it is there
  Unavailable (*check)(Toolchain&);
  Strings (*link_flags)(Toolchain&);
};

const std::vector<OptionalLibrary>& optional_libraries();

}  // namespace paceline
