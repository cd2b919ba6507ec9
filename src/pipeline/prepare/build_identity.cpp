#include "pipeline/prepare/build_identity.hpp"

#include <algorithm>

#include "dependencies/code_files.hpp"
#include "dependencies/program_files.hpp"
#include "drivers/driver.hpp"
#include "toolchains/file_state.hpp"

namespace paceline {
namespace {

// What is loaded, less the notes with the build's id, and the name of the build's own folder. All
// of those differ between two builds of the same code.
std::string loaded_content(const fs::path& file, const fs::path& projects) {
  std::string bytes = read_file(file);
  std::string loaded;
  const std::vector<Elf64_Phdr> segments = elf_segments(file);
  const auto blank = [&](std::size_t offset, std::size_t size) {
    if (offset < bytes.size())
      std::fill_n(&bytes[offset], std::min(size, bytes.size() - offset), 0);
  };
  if (!segments.empty()) blank(0, sizeof(Elf64_Ehdr));  // it has the size of debug information
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_NOTE) blank(segment.p_offset, segment.p_filesz);
  }
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_LOAD && segment.p_offset < bytes.size())
      loaded.append(bytes, segment.p_offset, segment.p_filesz);
  }
  if (segments.empty()) loaded = std::move(bytes);
  const Strings parts = split(file.lexically_relative(projects).string(), '/');  // SUITE/BUILD/...
  return parts.size() < 3 || parts[0] == ".." ? loaded : replace_all(loaded, parts[1], "");
}

class CodeDigests {
 public:
  explicit CodeDigests(Context& context)
      : projects_(context.workdir().area(Area::projects)),
        programs_(context.workdir().area(Area::programs)) {}

  // Empty unless paceline has compiled some of it.
  std::string of(const Program& program) {
    std::string all;
    bool is_built = false;
    for (const ProgramFile& each : search_.of(program)) {
      const std::string& file = each.path.native();
      const bool is_ours =
          file.starts_with(projects_.native()) || file.starts_with(programs_.native());
      is_built = is_built || (is_ours && is_elf_file(file));
      std::string& known = known_[file];
      if (known.empty()) known = is_ours ? digest(loaded_content(file, projects_)) : file;
      all += known;
    }
    return is_built ? all : "";
  }

 private:
  fs::path projects_;
  fs::path programs_;
  ProgramFiles search_;
  Settings known_;
};

bool are_built_differently(const Request& one, const Request& other) {
  const auto settings = [](const Request& request) {
    const BuildSettings& build = request.build;
    return std::tie(build.cxx, build.cxxflags, build.cc, build.cflags, build.cudaflags, build.link,
                    request.cmake_defines);
  };
  return settings(one) != settings(other);
}

}  // namespace

Settings build_identities(const Workload& workload, const fs::path& folder) {
  Settings identities;
  ProgramFiles search;
  std::set<std::size_t> programs;
  std::set<fs::path> files;
  for (const Task& task : workload.tasks) {
    if (!programs.insert(task.program).second) continue;
    const Program program = workload.programs[task.program].in_folder(folder);
    const std::string name = CaseId{task.id.benchmark, {}, task.id.backend, task.id.variant}.name();
    const std::string& executable = program.executable();
    if (!driver_of(program).runs_any_command && !identities.contains(name)) {
      identities[name] = program.is_named_by_content ? executable : FileDigests().of(executable);
      files.insert(executable);
    }
    for (const ProgramFile& each : search.of(program)) {
      if (!files.insert(each.path).second) continue;
      identities[fmt::format("{} of {}", each.path.filename().string(), name)] +=
          content_identity(each.path);
    }
  }
  return identities;
}

std::optional<std::string> identical_programs_warning(const Sides& sides, const Plan& plan,
                                                      Context& context) {
  if (!are_built_differently(sides.base.request, sides.next.request)) return std::nullopt;
  const fs::path& folder = sides.next.request.build.folder;
  CodeDigests digests(context);
  std::map<std::pair<std::size_t, std::size_t>, bool> is_identical;
  Strings cases;
  for (const Pair& pair : plan.pairs) {
    const auto [known, is_new] = is_identical.try_emplace({pair.base.program, pair.next.program});
    if (is_new) {
      const std::string base = digests.of(plan.programs[pair.base.program].in_folder(folder));
      known->second =
          !base.empty() && base == digests.of(plan.programs[pair.next.program].in_folder(folder));
    }
    if (known->second) cases.push_back(pair.next.id.name());
  }
  if (cases.empty()) return std::nullopt;
  std::string which = cases.size() == plan.pairs.size() ? "every case" : cases.front();
  if (cases.size() > 1 && cases.size() < plan.pairs.size())
    which += " and " + counted(cases.size() - 1, "other case");
  return fmt::format(
      "{} and {} build byte-identical programs for {}, so the build settings made no difference",
      sides.base.side.label, sides.next.side.label, which);
}

}  // namespace paceline
