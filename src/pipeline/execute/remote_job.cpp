#include "pipeline/execute/remote_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/execute/mirror.hpp"
#include "pipeline/execute/perform.hpp"
#include "pipeline/execute/pushing_host.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/git.hpp"
#include "remote/remote_machine.hpp"
#include "remote/uploads.hpp"
#include "suite/catalog.hpp"
#include "suite/column.hpp"

namespace paceline {
namespace {

bool needs_history(const Job& job) {
  const auto names_revision = [](const Request& request) { return !request.rev.empty(); };
  return job.is<BisectWork>() || std::ranges::any_of(job.requests(), names_revision);
}

// Its operands may name files that are there only once a commit of that repository is built.
bool bisects_other_repository(const Job& job) {
  return job.is<BisectWork>() && !std::get<BisectWork>(job.work).repository.empty();
}

bool is_built_by_backends(const Operand& operand) {
  return operand.kind->traits.uses_backends;
}

bool asks_for_uncompiled_backend(const Request& request, const Operand& operand,
                                 const RemoteMachine& remote) {
  Columns asked = parse_columns(request.backends);
  if (const Backend* only = backend_of_source(operand.path)) asked = {{only->name}};
  const auto is_uncompiled = [&](const Column& column) {
    return std::ranges::count(remote.uncompiled_backends, column.backend) > 0;
  };
  return is_built_by_backends(operand) && std::ranges::any_of(asked, is_uncompiled);
}

void mention_uncompiled_backends(const Job& job, const RemoteMachine& remote, Context& context) {
  if (remote.uncompiled_backends.empty() || !job.request.backends.empty() ||
      bisects_other_repository(job) ||
      std::ranges::none_of(read_operands(job.request, context.workdir_root()),
                           is_built_by_backends)) {
    return;
  }
  context.console().note(
      fmt::format("{} has a GPU and no compiler for {}; load one with --setup, or use --build-here",
                  remote.shell->label(), join(remote.uncompiled_backends, " or ")));
}

// An executable from here needs its libraries from here, and a command needs no build at all.
bool builds_remotely(const Job& job, const RemoteMachine& remote, const RemoteMachine& here,
                     const Address& address, const Context& context) {
  const RemoteOptions& options = job.request.remote;
  if (address.kind != Address::Kind::ssh || options.builds_here ||
      !options.toolchain_file.empty() || !remote.has_toolchain ||
      remote.architecture != here.architecture) {
    return false;
  }
  const auto top = work_tree_of(job.request.folder());
  // A linked work tree has its history elsewhere.
  if (needs_history(job) && top && !fs::is_directory(*top / ".git")) return false;
  bool has_build = needs_history(job);
  for (const Request& request : job.requests()) {
    for (const Operand& operand : read_operands(request, context.workdir_root())) {
      if (operand.kind->traits.build == KindTraits::Build::is_built) return false;
      if (asks_for_uncompiled_backend(request, operand, remote)) return false;
      has_build = has_build || operand.kind->traits.build == KindTraits::Build::needs_build;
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

void delegate_job(Job job, const RemoteMachine& remote, Context& context, const EventSink& events) {
  const bool has_history = needs_history(job);
  Mirror mirror(remote, shell_line(job.request.whats) + (has_history ? " history" : ""),
                job.request.folder(), context.workdir_root());
  if (auto* ab = std::get_if<AbWork>(&job.work)) {
    mirror.add_request(ab->sides.base.request, has_history);
    mirror.add_request(ab->sides.next.request, has_history);
  } else {
    mirror.add_request(job.request, has_history);
  }
  if (bisects_other_repository(job)) {
    std::string& repository = std::get<BisectWork>(job.work).repository;
    mirror.add_project(absolute_in(job.request.folder(), repository), true);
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

  // paceline's folder there may lie in a checkout of its own.
  const Command server{
      paceline, {{"GIT_CEILING_DIRECTORIES", mirror.folder()}}, mirror.place_of(".")};
  const std::string bytes = job_to_bytes(job);
  relay_events(server.with({"serve", "--workdir", workdir}),
               fmt::format("{}\n{}", bytes.size(), bytes), remote,
               context.workdir().area(Area::logs), events);
}

// Of the programs that were pushed, and of those that were built there.
void clean_remote(const Job& job, const RemoteMachine& remote, bool builds_there, Context& context,
                  const EventSink& events) {
  const Strings& whats = job.request.whats;
  if (whats.empty() || lower_case(whats.front()) == "all") {
    events(event::Cleaned{remove_shipped("", remote)});
    return;
  }
  for (const std::string& place : places_of_request(job.request, context))
    events(event::Cleaned{remove_shipped(place, remote)});
  if (builds_there) delegate_job(job, remote, context, events);
}

}  // namespace

std::optional<RemoteMachine> reach_machine(const Address& address, const Job& job,
                                           Context& context) {
  const RemoteOptions& options = job.request.remote;
  const auto folder_or = [&](const char* usual) {
    return options.remote_folder.empty() ? usual : options.remote_folder;
  };
  // A mistyped operand is refused before any password is asked for.
  if (address.kind != Address::Kind::local && !bisects_other_repository(job))
    read_operands(job.request, context.workdir_root());
  if (address.kind == Address::Kind::ssh) {
    return survey_machine(open_ssh(address, options), folder_or(".cache/paceline"),
                          job.request.build.cxx);
  }
  if (address.kind == Address::Kind::adb)
    return survey_machine(open_adb(address, options), folder_or("/data/local/tmp"), "");
  if (address.kind == Address::Kind::slurm || options.toolchain_file.empty()) return std::nullopt;
  return survey_here(context.workdir().area(Area::programs) / "emulated");
}

void perform_remotely(const Job& job, const RemoteMachine& remote, const Address& address,
                      Context& context, const EventSink& events) {
  const RemoteMachine here = survey_own_processor();
  const bool builds_there = builds_remotely(job, remote, here, address, context);
  if (job.is<CleanWork>()) {
    clean_remote(job, remote, builds_there, context, events);
  } else if (builds_there) {
    mention_uncompiled_backends(job, remote, context);
    delegate_job(job, remote, context, events);
  } else {
    const CrossSetup setup = cross_setup_for(remote, here, job.request.remote,
                                             address.kind == Address::Kind::adb, context.workdir());
    Context there(context, make_pushing_host(remote, setup, job.request, context), setup.target);
    perform_job(job, there, events);
  }
}

}  // namespace paceline
