#include "kinds/futhark/builder.hpp"

#include <fmt/format.h>

#include "kinds/futhark/driver/driver.hpp"
#include "toolchains/file_state.hpp"

namespace paceline {
namespace {

// The copy whose folder `data`, with random inputs and generated outputs, all back ends share.
constexpr const char* futhark_data_copy = "data-sets";

std::string spec_digests(const FutharkSource& source) {
  std::string names;
  for (const FutharkDataset& dataset : source.datasets) names += futhark_spec_name(dataset);
  return names;
}

// paceline decides when a time has settled, so Futhark's convergence phase is left out.
void write_bench_script(const fs::path& script, const fs::path& compiler, const char* backend,
                        const fs::path& program) {
  const std::string line = shell_line({compiler, "bench", fmt::format("--backend={}", backend),
                                       "--skip-compilation", "--no-convergence-phase", program});
  const fs::path draft = script.string() + ".draft";
  write_file(draft, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", line));
  fs::permissions(draft, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
  fs::rename(draft, script);
}

}  // namespace

std::string futhark_spec_name(const FutharkDataset& dataset) {
  return digest(dataset.spec()) + ".spec";
}

FutharkBuilder::FutharkBuilder(const FutharkSource& source, const fs::path& compiler,
                               FutharkOptions options, Settings environment, const Workdir& workdir)
    : source_(&source),
      compiler_(compiler),
      options_(std::move(options)),
      environment_(std::move(environment)),
      files_(source, compiler, options_),
      home_(workdir.area(Area::programs) /
            (file_name_for(source.file) + "-" +
             digest(files_.identity() + spec_digests(source) + stat_signature({compiler})))) {}

std::string FutharkBuilder::settings_digest(const FutharkBackend& backend) const {
  Settings read = environment_;
  for (const char* name : {"CC", "CFLAGS", "ISPCFLAGS"}) {
    if (const char* value = std::getenv(name)) read.emplace(name, value);
  }
  std::vector<fs::path> tools{
      find_program_under(read, read.contains("CC") ? read.at("CC") : "cc").value_or("")};
  if (backend.tool != nullptr) tools.push_back(find_program_under(read, backend.tool).value_or(""));
  return digest(Command{options_.compiler_options, read}.line() + stat_signature(tools));
}

// Futhark generates the `auto output`s before it looks for the entry point. A data set on which
// that fails is left without one, and then fails by itself.
void FutharkBuilder::prepare_data() {
  const fs::path root = home_ / futhark_data_copy;
  const fs::path done = home_ / "data-sets.done";
  const fs::path failed = home_ / "data-sets.log";
  if (std::exchange(has_tried_data_, true) || fs::exists(done)) return;
  // Without either file, an earlier attempt was cut off, perhaps in the middle of an output.
  if (!fs::remove(failed)) fs::remove_all(root);
  files_.copy_to(root);
  const fs::path program = files_.place_in(root);
  fs::create_directories(program.parent_path() / "data");

  std::vector<FutharkDataset> generated = source_->datasets;
  std::erase_if(generated, [](const FutharkDataset& dataset) {
    return dataset.check != FutharkDataset::Check::generated;
  });
  Finished finished;
  if (!generated.empty()) {
    write_file(program, with_futhark_datasets(source_->text, generated));
    finished = run_tool({{compiler_, "bench", "--entry-point=-", program}, environment_});
  }
  write_log(finished.exit.ok() ? done : failed, finished.output + finished.errors);
}

void FutharkBuilder::compile(const FutharkBackend& backend, FutharkBuild& build) const {
  const Command plain{{compiler_, backend.name, "--server", "." / source_->file.filename()},
                      environment_,
                      build.executable.parent_path()};
  const Command command = plain.with(options_.compiler_options);
  const Finished compiled = run_tool(command);
  write_log(build.log, command.line() + "\n" + compiled.output + compiled.errors);
  if (!compiled.exit.ok()) build.error = futhark_complaint(compiled);
}

FutharkBuild FutharkBuilder::build(const FutharkBackend& backend,
                                   const std::function<void()>& on_work) {
  if (!files_.error().empty()) return {.error = files_.error(), .is_source_error = true};
  const fs::path folder = home_ / fmt::format("{}-{}", backend.name, settings_digest(backend));
  const fs::path program = files_.place_in(folder / futhark_copy_folder);
  FutharkBuild build{.script = folder / "bench",
                     .executable = fs::path(program).replace_extension(),
                     .log = folder / "build.log"};
  fs::create_directories(home_);
  const FileLock lock = FileLock::acquire(home_ / "lock", FileLock::Mode::exclusive);
  if (fs::exists(build.script)) return build;

  on_work();
  prepare_data();
  fs::remove_all(folder);
  fs::create_directories(program.parent_path());
  fs::create_directory_symlink(files_.place_in(home_ / futhark_data_copy).replace_filename("data"),
                               program.parent_path() / "data");
  files_.copy_to(folder / futhark_copy_folder);
  compile(backend, build);
  if (!build.error.empty()) {
    build.script.clear();
    return build;
  }
  for (const FutharkDataset& dataset : source_->datasets) {
    write_file(folder / futhark_spec_name(dataset), dataset.spec());
  }
  // Last, since it marks the build as finished.
  write_bench_script(build.script, compiler_, backend.name, program);
  return build;
}

}  // namespace paceline
