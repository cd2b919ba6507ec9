// The user's files that a command needs on another machine. They keep their whole paths there,
// under one folder, so that relative names mean the same.
#pragma once

#include "remote/uploads.hpp"
#include "request/request.hpp"

namespace paceline {

class Mirror {
 public:
  // Commands that were typed in one folder, with the same `purpose`, use one mirror. The workdir
  // is never part of it.
  Mirror(const RemoteMachine& remote, const std::string& purpose, fs::path typed_in,
         fs::path workdir);

  const fs::path& folder() const { return folder_; }
  Uploads uploads() const;
  fs::path place_of(const fs::path& file) const;

  // These throw UserError past 2 GiB or 200,000 files.
  void add_file(const fs::path& file);
  // The files of the git checkout that the folder is in, less the ignored ones. Outside of one, the
  // folder's own, less the hidden ones.
  void add_project(const fs::path& folder, bool with_history);
  // The files that words of the text name, by a path relative to `directory`.
  void add_named_files(const std::string& text, const fs::path& directory);
  // All that its operands and options name. Its paths become ones that hold there.
  void add_request(Request& request, bool with_history);

 private:
  std::optional<fs::path> place_past_link(const fs::path& place) const;
  void add_entry(const fs::path& entry);
  void add_folder(const fs::path& folder, bool with_hidden);

  fs::path typed_in_;
  fs::path workdir_;
  fs::path folder_;
  Uploads uploads_;
  std::uintmax_t bytes_ = 0;
};

}  // namespace paceline
