// A WHAT of the command line, once its kind is known.
#pragma once

#include "request/request.hpp"
#include "suite/selector.hpp"

namespace paceline {

class Kind;

struct Operand {
  const Kind* kind = nullptr;
  std::string text;  // as typed
  fs::path path;     // absolute; empty if it is no file, as for a command
  Selector selector;
  std::string within;  // what follows the file's name, if only its kind can read that
  fs::path folder;     // of its file, or else the one that it was typed in
};

// Where an operand is looked for.
struct Lookup {
  const Request& request;
  fs::path workdir;

  fs::path path_of(const fs::path& name) const {
    return (request.folder() / name).lexically_normal();
  }

  // A command may be too long for a file's name, which is then no error.
  fs::file_status status_of(const fs::path& name) const {
    std::error_code too_long;
    return fs::status(request.folder() / name, too_long);
  }
  bool is_file(const fs::path& name) const { return fs::is_regular_file(status_of(name)); }
};

}  // namespace paceline
