// All that paceline needs to know of a kind of program, such as a C++ source or a manifest. Each
// has a folder here, and a row in table.def.
#pragma once

#include <span>
#include "kinds/build_context.hpp"
#include "toolchains/backends.hpp"

namespace paceline {

struct KindTraits {
  // On an ssh host that has a toolchain, paceline builds there only if some operand `needs_build`,
  // and none `is_built` here already.
  enum class Build { needs_build, is_built, has_none };

  const char* name;
  Strings extensions;  // of its source files
  Build build = Build::needs_build;
  bool is_built_in = false;             // it has none of the user's files
  bool uses_backends = false;           // it is built by the compilers of the harness's back ends
  bool needs_whole_folder = false;      // on another machine
  bool lists_without_building = false;  // so that a login node can count its cases
  bool lists_together = false;          // after other kinds, so that its operands build in parallel
};

// What must not change between a command's start and its build.
struct WatchedSources {
  std::vector<fs::path> files;
  fs::path tree;  // the project's that is built in place, if there is one
};

// A line of `paceline doctor`.
struct Diagnosis {
  std::string thing;
  bool is_found = false;
  std::string detail;  // what was found, or the way to get it
};
Diagnosis diagnose_tool(const char* program, const char* advice);

// A kind must recognise and list. The other defaults suit a file that is run as it is.
class Kind {
 public:
  explicit Kind(KindTraits traits) : traits(std::move(traits)) {}
  Kind(const Kind&) = delete;
  Kind& operator=(const Kind&) = delete;
  virtual ~Kind() = default;

  const KindTraits traits;

  // Resolving. Every kind is asked about a file before any is asked about a name. By default, a
  // file goes by its extension.
  virtual std::optional<Operand> recognise_file(const std::string& text,
                                                const Lookup& lookup) const;
  virtual std::optional<Operand> recognise_name(const std::string& /*text*/,
                                                const Lookup& /*lookup*/) const {
    return std::nullopt;
  }
  // SUITE/NAME each, to suggest in place of a mistyped one.
  virtual Strings known_names(const Lookup& /*lookup*/) const { return {}; }
  // Those that -b may name.
  virtual Strings backends() const { return backend_names(); }
  // It builds what has to describe itself. A program that cannot is among the listing's failures.
  virtual void list(std::span<const Operand> operands, BuildContext& context,
                    Listing& listing) const = 0;
  virtual void warn_of_unused_options(const Benchmark& benchmark, BuildContext& context) const;

  // Preparing. It gets the groups of the benchmarks that name it as their kind.
  virtual void prepare(std::span<CaseGroup* const> groups, BuildContext& context) const;
  // The options that have an effect on a group, as Option::setting names them.
  virtual std::set<std::string> settings_reaching(const CaseGroup& group,
                                                  const Request& request) const;
  virtual Unavailable why_unsanitized(const Implementation& implementation) const;

  // The user's files, as far as they are known without a build: to watch, to keep -o from
  // replacing, and to copy to another machine.
  virtual std::vector<fs::path> source_files(const Operand& /*operand*/,
                                             const Request& /*request*/) const {
    return {};
  }
  virtual std::vector<fs::path> data_files(const Operand& /*operand*/,
                                           const Request& /*request*/) const {
    return {};
  }
  // Those that run the user's own programs.
  virtual std::vector<Command> commands(const Operand& /*operand*/) const { return {}; }
  // Beside its sources. Throws UserError.
  virtual void protect_inputs(const Operand& /*operand*/, const Request& /*request*/) const {}
  // Fixes the commits that will be built. A bad revision is reported by the build.
  virtual WatchedSources pin_sources(const Operand& operand, const Request& request,
                                     Context& context) const;
  // The one to bisect, which has these revisions. Throws UserError.
  virtual fs::path repository(const Operand& operand, const Strings& /*revisions*/,
                              Context& /*context*/) const {
    return operand.folder;
  }

  // Cleaning. The first returns the bytes that it freed. The second names where its programs lie
  // on a device: SUITE/NAME, a whole SUITE, or `own` for those of no suite.
  virtual std::uintmax_t clean(const Operand& /*operand*/, const Workdir& /*workdir*/) const {
    return 0;
  }
  virtual Strings remote_places(const Operand& /*operand*/) const { return {"own"}; }

  // The tools that it needs.
  virtual std::vector<Diagnosis> diagnose() const { return {}; }
};

#define KIND(name) const Kind& name##_kind();
#define DRIVER(name, ...)
#include "kinds/table.def"
#undef DRIVER
#undef KIND

const std::vector<const Kind*>& all_kinds();

// Of all kinds' source files.
Strings kind_extensions();

}  // namespace paceline
