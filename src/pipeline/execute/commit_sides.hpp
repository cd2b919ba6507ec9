// Turns a commit into one side of a comparison, for bisect.
#pragma once

#include "pipeline/execute/bisect.hpp"
#include "pipeline/prepare/workload.hpp"
#include "projects/git.hpp"

namespace paceline {

struct BuiltSide {
  SideRequest side;
  Workload workload;
};

class CommitSides {
 public:
  CommitSides(const BisectWork& what, Request request, Context& context);

  // From GOOD to BAD.
  const std::vector<Commit>& commits() const { return commits_; }
  std::string label(std::size_t index) const;

  // From now on, sides have only this case.
  void narrow_to(const CaseId& id);

  // A commit that does not build gives failures. With --repo, it replaces the last build of that
  // side.
  BuiltSide build(std::size_t index, bool as_base);

 private:
  Request with_built_repository(const fs::path& checkout) const;

  BisectWork what_;
  Request request_;
  Context* context_;
  std::vector<Commit> commits_;
};

}  // namespace paceline
