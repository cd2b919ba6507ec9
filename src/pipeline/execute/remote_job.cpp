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

bool asks_for_uncompiled_backend(const Request& request, const Operand& operand,
                                 const RemoteMachine& remote) {
  Columns asked = parse_columns(request.backends);
  if (operand.path.extension() == ".cu") asked = {{"cuda"}};
  const auto is_uncompiled = [&](const Column& column) {
    return std::ranges::count(remote.uncompiled_backends, column.backend) > 0;
  };
  return is_built_by_backends(operand) && std::ranges::any_of(asked, is_uncompiled);
}

void mention_uncompiled_backends(const Errand& errand, const RemoteMachine& remote,
                                 Console& console) {
  if (remote.uncompiled_backends.empty() || !errand.request.backends.empty() ||
      !errand.bisect.repository.empty() ||
      std::ranges::none_of(read_operands(errand.request), is_built_by_backends)) {
    return;
  }
  console.note(
      fmt::format("{} has a GPU and no compiler for {}; load one with --setup, or use --build-here",
                  remote.shell->label(), join(remote.uncompiled_backends, " or ")));
}

// An executable from here needs its libraries from here, and a command needs no build at all.
bool builds_remotely(Errand errand, const RemoteMachine& remote, const RemoteMachine& here,
                     const Address& address) {
  const RemoteOptions& venue = errand.request.venue;
  if (address.kind != Address::Kind::ssh || venue.builds_here || !venue.toolchain_file.empty() ||
      !remote.has_toolchain || remote.architecture != here.architecture) {
    return false;
  }
  const auto top = work_tree_of(fs::current_path());
  // A linked work tree has its history elsewhere.
  if (needs_history(errand) && top && !fs::is_directory(*top / ".git")) return false;
  bool has_build = needs_history(errand);
  for (const Request* request : errand.requests()) {
    for (const Operand& operand : read_operands(*request)) {
      if (operand.kind == Operand::Kind::executable) return false;
      if (asks_for_uncompiled_backend(*request, operand, remote)) return false;
      has_build = has_build || operand.kind != Operand::Kind::command;
    }
  }
  return has_build;
}

fs::path paceline_folder_at(const RemoteMachine& remote) {
  return remote.own_folder() / ("paceline-" + name_for_own(own_folder()));
}

// paceline itself, with its libraries and data. Returns the words that start it.
Strings pack_paceline(const RemoteMachine& remote, const fs::path& scratch, Uploads& uploads) {
  const fs::path folder = paceline_folder_at(remote);
  const auto pack = [&](const fs::path& program) {
    Strings words = pack_libraries(libraries_of(program, {}), remote, uploads, folder);
    words.push_back(folder / "programs" / program.filename());
    uploads[words.back()] = program;
    return words;
  };
  const fs::path starter = scratch / "paceline-worker";
  write_file(starter,
             "#!/bin/sh\nexec " + shell_line(pack(own_folder() / "paceline-worker")) + "\n");
  fs::permissions(starter, fs::perms::owner_all);
  uploads[folder / starter.filename()] = starter;

  for (const char* part : {"harness", "suites", "descriptions", "manifests"}) {
    const fs::path data = installed_folder(part);
    for (const auto& entry : fs::recursive_directory_iterator(data)) {
      if (entry.is_regular_file())
        uploads[folder / "share/paceline" / part / entry.path().lexically_relative(data)] = entry;
    }
  }
  return pack(fs::read_symlink("/proc/self/exe"));
}

void delegate_errand(Errand errand, const RemoteMachine& remote, Context& context,
                     const EventSink& events) {
  const bool has_history = needs_history(errand);
  Mirror mirror(remote, shell_line(errand.request.whats) + (has_history ? " history" : ""));
  for (Request* request : errand.requests()) mirror.add_request(*request, has_history);
  if (std::string& repository = errand.bisect.repository; !repository.empty()) {
    mirror.add_project(fs::absolute(repository), true);
    repository = mirror.place_of(repository);
  }

  Uploads uploads = mirror.uploads();
  const ScratchFolder scratch;
  const Strings paceline = pack_paceline(remote, scratch.path(), uploads);
  const fs::path workdir = remote.own_folder() / "workdir";
  std::error_code none_added;
  for (const auto& manifest :
       fs::directory_iterator(Workdir::added_suites_in(context.workdir_root()), none_added))
    uploads[Workdir::added_suites_in(workdir) / manifest.path().filename()] = manifest;
  upload_files(uploads, remote, {mirror.folder(), paceline_folder_at(remote)});

  // The site's folder may lie in a checkout of its own.
  const Command server{
      paceline, {{"GIT_CEILING_DIRECTORIES", mirror.folder()}}, mirror.place_of(".")};
  const std::string bytes = errand_to_bytes(errand);
  relay_events(server.with({"serve", "--workdir", workdir}),
               fmt::format("{}\n{}", bytes.size(), bytes), remote,
               context.workdir().area(Area::logs), events);
}

// Of the programs that were pushed, and of those that were built there.
void clean_remote(const Errand& errand, const RemoteMachine& remote, bool builds_there,
                  Context& context, const EventSink& events) {
  const Strings& whats = errand.request.whats;
  if (whats.empty() || lower_case(whats.front()) == "all") {
    events(event::Cleaned{remove_shipped("", remote)});
    return;
  }
  for (const std::string& place : places_of_request(errand.request, errand.place))
    events(event::Cleaned{remove_shipped(place, remote)});
  if (builds_there) delegate_errand(errand, remote, context, events);
}

}  // namespace

std::optional<RemoteMachine> reach_machine(const Address& address, const Errand& errand,
                                           Context& context) {
  const RemoteOptions& venue = errand.request.venue;
  const auto folder_or = [&](const char* usual) {
    return venue.remote_folder.empty() ? usual : venue.remote_folder;
  };
  // A mistyped operand is refused before any password is asked for.
  if (address.kind != Address::Kind::local && errand.bisect.repository.empty())
    read_operands(errand.request);
  if (address.kind == Address::Kind::ssh) {
    return survey_machine(open_ssh(address, venue), folder_or(".cache/paceline"),
                          errand.request.build.cxx);
  }
  if (address.kind == Address::Kind::adb)
    return survey_machine(open_adb(address, venue), folder_or("/data/local/tmp"), "");
  if (address.kind == Address::Kind::slurm || venue.toolchain_file.empty()) return std::nullopt;
  return survey_here(context.workdir().area(Area::programs) / "emulated");
}

void perform_remotely(const Errand& errand, const RemoteMachine& remote, const Address& address,
                      Context& context, const EventSink& events) {
  const RemoteMachine here = survey_own_processor();
  const bool builds_there = builds_remotely(errand, remote, here, address);
  if (errand.kind == Errand::Kind::clean) {
    clean_remote(errand, remote, builds_there, context, events);
  } else if (builds_there) {
    mention_uncompiled_backends(errand, remote, context.console());
    delegate_errand(errand, remote, context, events);
  } else {
    const CrossSetup setup = cross_setup_for(remote, here, errand.request.venue,
                                             address.kind == Address::Kind::adb, context.workdir());
    context.use_host(make_pushing_host(remote, setup, errand.place, errand.request, context),
                     setup.target);
    perform_errand(errand, context, events);
  }
}

}  // namespace paceline
