#include "pipeline/execute/remote_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/execute/mirror.hpp"
#include "pipeline/execute/pushing_host.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/git_tool.hpp"
#include "remote/libraries.hpp"
#include "remote/relay.hpp"
#include "suite/column.hpp"
#include "suite/installation.hpp"

namespace paceline {
namespace {

bool needs_history(Errand& errand) {
  const auto names_revision = [](const Request* request) { return !request->rev.empty(); };
  return errand.kind == Errand::Kind::bisect ||
         std::ranges::any_of(errand.requests(), names_revision);
}

// A Futhark program and a manifest's project do not go through the back ends' compilers.
bool is_built_by_backends(const Operand& operand) {
  return operand.kind == Operand::Kind::built_in || operand.kind == Operand::Kind::source;
}

bool asks_for_uncompiled_backend(const Request& request, const Operand& operand, const Site& site) {
  Columns asked = parse_columns(request.backends);
  if (operand.path.extension() == ".cu") asked = {{"cuda"}};
  const auto is_uncompiled = [&](const Column& column) {
    return std::ranges::count(site.uncompiled_backends, column.backend) > 0;
  };
  return is_built_by_backends(operand) && std::ranges::any_of(asked, is_uncompiled);
}

void mention_uncompiled_backends(const Errand& errand, const Site& site, Console& console) {
  if (site.uncompiled_backends.empty() || !errand.request.backends.empty() ||
      !errand.bisect.repository.empty() ||
      std::ranges::none_of(read_operands(errand.request), is_built_by_backends)) {
    return;
  }
  console.note(
      fmt::format("{} has a GPU and no compiler for {}; load one with --setup, or use --build-here",
                  site.shell->label(), join(site.uncompiled_backends, " or ")));
}

// An executable from here needs its libraries from here, and a command needs no build at all.
bool builds_at_site(Errand errand, const Site& site, const Site& here, const Address& address) {
  const Venue& venue = errand.request.venue;
  if (address.kind != Address::Kind::ssh || venue.builds_here || !venue.toolchain_file.empty() ||
      !site.has_toolchain || site.architecture != here.architecture) {
    return false;
  }
  const auto top = work_tree_of(fs::current_path());
  // A linked work tree has its history elsewhere.
  if (needs_history(errand) && top && !fs::is_directory(*top / ".git")) return false;
  bool has_build = needs_history(errand);
  for (const Request* request : errand.requests()) {
    for (const Operand& operand : read_operands(*request)) {
      if (operand.kind == Operand::Kind::executable) return false;
      if (asks_for_uncompiled_backend(*request, operand, site)) return false;
      has_build = has_build || operand.kind != Operand::Kind::command;
    }
  }
  return has_build;
}

fs::path paceline_folder_at(const Site& site) {
  return site.own_folder() / ("paceline-" + name_for_own(own_folder()));
}

// paceline itself, with its libraries and data. Returns the words that start it.
Strings pack_paceline(const Site& site, const fs::path& scratch, Cargo& cargo) {
  const fs::path folder = paceline_folder_at(site);
  const auto pack = [&](const fs::path& program) {
    Strings words = pack_libraries(libraries_of(program, {}), site, cargo, folder);
    words.push_back(folder / "programs" / program.filename());
    cargo[words.back()] = program;
    return words;
  };
  const fs::path starter = scratch / "paceline-worker";
  write_file(starter,
             "#!/bin/sh\nexec " + shell_line(pack(own_folder() / "paceline-worker")) + "\n");
  fs::permissions(starter, fs::perms::owner_all);
  cargo[folder / starter.filename()] = starter;

  for (const char* part : {"harness", "suites", "descriptions", "manifests"}) {
    const fs::path data = installed_folder(part);
    for (const auto& entry : fs::recursive_directory_iterator(data)) {
      if (entry.is_regular_file())
        cargo[folder / "share/paceline" / part / entry.path().lexically_relative(data)] = entry;
    }
  }
  return pack(fs::read_symlink("/proc/self/exe"));
}

void delegate_errand(Errand errand, const Site& site, Context& context, Listener& listener) {
  const bool has_history = needs_history(errand);
  Mirror mirror(site, shell_line(errand.request.whats) + (has_history ? " history" : ""));
  for (Request* request : errand.requests()) mirror.add_request(*request, has_history);
  if (std::string& repository = errand.bisect.repository; !repository.empty()) {
    mirror.add_project(fs::absolute(repository), true);
    repository = mirror.place_of(repository);
  }

  Cargo cargo = mirror.cargo();
  const ScratchFolder scratch;
  const Strings paceline = pack_paceline(site, scratch.path(), cargo);
  const fs::path workdir = site.own_folder() / "workdir";
  std::error_code none_added;
  for (const auto& manifest :
       fs::directory_iterator(Workdir::added_suites_in(context.workdir_root()), none_added))
    cargo[Workdir::added_suites_in(workdir) / manifest.path().filename()] = manifest;
  ship_cargo(cargo, site, {mirror.folder(), paceline_folder_at(site)});

  // The site's folder may lie in a checkout of its own.
  const Command server{
      paceline, {{"GIT_CEILING_DIRECTORIES", mirror.folder()}}, mirror.place_of(".")};
  const std::string bytes = errand_to_bytes(errand);
  relay_events(server.with({"serve", "--workdir", workdir}),
               fmt::format("{}\n{}", bytes.size(), bytes), site, context.workdir().area(Area::logs),
               listener);
}

// Of the programs that were pushed, and of those that were built there.
void clean_site(const Errand& errand, const Site& site, bool builds_there, Context& context,
                Listener& listener) {
  const Strings& whats = errand.request.whats;
  if (whats.empty() || lower_case(whats.front()) == "all") {
    listener.on_answer(std::to_string(remove_shipped("", site)));
    return;
  }
  for (const std::string& place : places_of_request(errand.request, errand.place))
    listener.on_answer(std::to_string(remove_shipped(place, site)));
  if (builds_there) delegate_errand(errand, site, context, listener);
}

}  // namespace

std::optional<Site> reach_site(const Address& address, const Errand& errand, Context& context) {
  const Venue& venue = errand.request.venue;
  const auto folder_or = [&](const char* usual) {
    return venue.remote_folder.empty() ? usual : venue.remote_folder;
  };
  // A mistyped operand is refused before any password is asked for.
  if (address.kind != Address::Kind::local && errand.bisect.repository.empty())
    read_operands(errand.request);
  if (address.kind == Address::Kind::ssh) {
    return survey_site(open_ssh(address, venue), folder_or(".cache/paceline"),
                       errand.request.build.cxx);
  }
  if (address.kind == Address::Kind::adb)
    return survey_site(open_adb(address, venue), folder_or("/data/local/tmp"), "");
  if (address.kind == Address::Kind::slurm || venue.toolchain_file.empty()) return std::nullopt;
  return survey_here(context.workdir().area(Area::programs) / "emulated");
}

void perform_at_site(const Errand& errand, const Site& site, const Address& address,
                     Context& context, Listener& listener) {
  const Site here = survey_own_processor();
  const bool builds_there = builds_at_site(errand, site, here, address);
  if (errand.kind == Errand::Kind::clean) {
    clean_site(errand, site, builds_there, context, listener);
  } else if (builds_there) {
    mention_uncompiled_backends(errand, site, context.console());
    delegate_errand(errand, site, context, listener);
  } else {
    const CrossSetup setup = cross_setup_for(site, here, errand.request.venue.toolchain_file,
                                             address.kind == Address::Kind::adb, context.workdir());
    context.use_host(make_pushing_host(site, setup, errand.place, errand.request, context),
                     setup.target);
    perform_errand(errand, context, listener);
  }
}

}  // namespace paceline
