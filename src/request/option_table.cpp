// A row for each option of a Request.
#include "drivers/driver.hpp"
#include "request/options.hpp"

namespace paceline {
namespace {

template <auto... Members>
Option::Field at(Request& request) {
  return &(request.*....*Members);
}

template <auto Member>
constexpr auto in_build = at<&Request::build, Member>;
template <auto Member>
constexpr auto in_remote = at<&Request::remote, Member>;

constexpr auto for_harness = nullptr;  // in place of a field

constexpr const char* c_code = "C files that paceline compiles, in a project or in --link";
constexpr const char* sycl_code = "the sycl back end, projects and commands";

// Makes a row from its first columns, and those of the others that it needs.
struct Row : Option {
  Row& for_sides(const char* name = nullptr) {
    return with(side_key, name != nullptr ? name : key);
  }
  Row& only_for(const char* programs) { return with(applies_to, programs); }
  Row& adding_up() { return with(adds_up, true); }
  Row& one_of(const Strings& values) { return with(choices, values); }
  Row& resumed(OnResume rule) { return with(on_resume, rule); }

  Row& with(auto& column, const auto& value) {
    column = value;
    return *this;
  }
};

Row row(const char* key, Option::Field (*field)(Request&), OptionSet set = OptionSet::none,
        const char* flag = nullptr, std::string help = "") {
  return {{key, field, set, flag, std::move(help)}};
}

// In the order of --help.
std::vector<Option> list_options() {
  using enum OptionSet;
  using enum Option::OnResume;
  using Build = BuildSettings;
  using Remote = RemoteOptions;
  // clang-format off
  return {
    row("whats", at<&Request::whats>),
    row("program_arguments", at<&Request::program_arguments>),
    row("allows_commands", at<&Request::allows_commands>),
    row("harness_options", at<&Request::harness_options>),
    row("place", at<&Request::place>),

    row("backends", at<&Request::backends>, cases, "-b,--backend LIST",
        "serial,omp,cuda:tuned (all that work here)").for_sides("backend"),
    row("variant", at<&Request::variant>).for_sides(),
    row("params", at<&Request::params>, cases, "-p,--param NAME=VALUES",
        "n=1000,4k  n=1Ki..16Mi:x4  n=4..64:4  type=f32").for_sides("p.NAME"),
    row("size", at<&Request::size>, cases, "--size NAME",
        "mini, small, medium, large or extralarge"),
    row("threads", at<&Request::threads>, cases, "--threads LIST",
        "thread counts for omp (the cores that it may use)").for_sides()
        .only_for("the omp back end and Futhark's multicore; give another program its count with "
                  "--env or a parameter"),
    row("cache", at<&Request::cache>, cases, "--cache STATE",
        "warm, or cold to flush before each call").one_of({"warm", "cold"})
        .only_for("benchmarks that use paceline's harness"),
    row("filters", at<&Request::filters>, cases, "--filter RE", "only the cases whose names match"),
    row("excludes", at<&Request::excludes>, cases, "--exclude RE",
        "not the cases whose names match"),
    row("entry", at<&Request::entry>, cases, "--entry NAME",
        "one entry point of a Futhark program (all)").for_sides().only_for("Futhark programs"),
    row("driver", at<&Request::driver>, cases, "--driver NAME",
        "one of " + join(driver_choices()) + " (recognised)").one_of(driver_choices()),

    row("cxx", in_build<&Build::cxx>, toolchain, "--cxx COMPILER",
        "the C++ compiler ($CXX, else c++)").for_sides()
        .only_for("C and C++ that paceline compiles, except on sycl; a `build` step must run "
                  "{cxx}, $CXX or a compiler on the PATH"),
    row("cxxflags", in_build<&Build::cxxflags>, toolchain, "--cxxflags FLAGS",
        "added to -O3 -march=native").for_sides().adding_up()
        .only_for("C and C++ that paceline compiles; a `build` step must use {cxxflags} or a "
                  "compiler on the PATH, and cuda takes only -D, -U and -I from it"),
    row("cc", in_build<&Build::cc>, toolchain, "--cc COMPILER",
        "the C compiler (the one that goes with --cxx)").for_sides().only_for(c_code),
    row("cflags", in_build<&Build::cflags>, toolchain, "--cflags FLAGS",
        "for C files, in place of --cxxflags").for_sides().adding_up().only_for(c_code),
    row("cudaflags", in_build<&Build::cudaflags>, toolchain, "--cudaflags FLAGS",
        "added to -O3 and the GPU's architecture").for_sides().adding_up()
        .only_for("the cuda back end, and a project's CUDA files"),
    row("link", in_build<&Build::link>, toolchain, "--link FLAGS",
        "libraries, objects and sources to link").for_sides().adding_up()
        .only_for("C and C++ programs that paceline links"),
    row("cmake_defines", at<&Request::cmake_defines>).for_sides("cmake.NAME")
        .only_for("a manifest's CMake projects"),
    row("sycl", in_build<&Build::sycl>, toolchain, "--sycl DIR",
        "the SYCL compiler's root (icpx on the PATH)").for_sides().only_for(sycl_code),
    row("ur", in_build<&Build::ur>, toolchain, "--ur DIR",
        "run under this install prefix of Unified Runtime").for_sides().only_for(sycl_code),
    row("adapter", in_build<&Build::adapter>, toolchain, "--adapter NAME",
        "its adapter: level_zero, opencl, ...").for_sides().only_for(sycl_code),
    row("device", at<&Request::device>, toolchain, "--device NAME",
        "a device's index, or a part of its name").for_sides()
        .only_for("back ends with a device, such as cuda and opencl"),
    row("environment", at<&Request::environment>, toolchain, "--env NAME=VALUE",
        "set in the benchmark's environment").for_sides("env.NAME"),
    row("no_wait", at<&Request::no_wait>, toolchain, "--no-wait",
        "do not wait while another command measures or builds").resumed(replaced),

    row("rev", at<&Request::rev>, revision, "--rev REV", "build the sources of this git revision")
        .for_sides().only_for("your own files, and not to the built-in benchmarks"),
    row("no_rebuild", at<&Request::no_rebuild>, revision, "--no-rebuild",
        "use the last build, even if its sources have changed").resumed(replaced_if_typed),

    row("budget", at<&Request::budget>, none, "--budget SECONDS").resumed(replaced_if_typed),
    row("timeout", at<&Request::timeout>, measuring, "--timeout SECONDS",
        fmt::format("limit for one call of a program ({})", default_timeout_seconds))
        .resumed(replaced_if_typed),
    row("seed", at<&Request::seed>, measuring, "--seed N", fmt::format("of the inputs ({})",
        default_seed)),
    row("shared_gpu", at<&Request::shared_gpu>, measuring, "--shared-gpu",
        "accept a flagged time while another process uses the GPU"),
    row("energy", for_harness, measuring, "--energy",
        "measure a call's energy on an NVIDIA GPU, in half a second a case"),

    row("once", at<&Request::once>, checking, "--once",
        "one call of each case, for a profiler or a test"),
    row("audit", for_harness, checking, "--audit",
        "spoil each answer, and fail unless the check notices"),
    row("sanitize", at<&Request::sanitize>, checking, "--sanitize",
        "one call under ASan and UBSan, or on cuda under compute-sanitizer"),

    row("no_shell", at<&Request::no_shell>, commands, "-N,--no-shell",
        "start the command without a shell"),
    row("prepare", at<&Request::prepare>, commands, "--prepare CMD",
        "run before each call, and not timed").only_for("commands; add --driver command"),
    row("warmup", at<&Request::warmup>, commands, "-w,--warmup N",
        "calls before the first timed one")
        .only_for("commands; other benchmarks warm up by themselves"),

    row("detach", at<&Request::detach>, none, "--detach",
        "leave the jobs to Slurm; --resume collects them").resumed(replaced),
    row("on", in_remote<&Remote::on>, remote, "--on ADDRESS",
        "ssh://[USER@]HOST, adb://[SERIAL], slurm://[PARTITION] or local"),
    row("ssh_options", in_remote<&Remote::ssh_options>, remote, "--ssh-option OPTION",
        "as after ssh's -o: Port=2222"),
    row("ssh_config", in_remote<&Remote::ssh_config>, remote, "--ssh-config FILE",
        "in place of ~/.ssh/config"),
    row("slurm_options", in_remote<&Remote::slurm_options>, remote, "--slurm-option OPTION",
        "for sbatch: --gres=gpu:1"),
    row("slurm_jobs", in_remote<&Remote::slurm_jobs>, remote, "--slurm-jobs N",
        "the array's size (by the number of cases)"),
    row("setup", in_remote<&Remote::setup>, remote, "--setup CMD",
        "run there first: module load cuda"),
    row("remote_folder", in_remote<&Remote::remote_folder>, remote, "--remote-dir DIR",
        "(~/.cache/paceline; on a device, /data/local/tmp)"),
    row("toolchain_file", in_remote<&Remote::toolchain_file>, remote, "--toolchain FILE",
        "build here, with this CMake toolchain file"),
    row("builds_here", in_remote<&Remote::builds_here>, remote, "--build-here",
        "even if the host has a compiler"),
  };
  // clang-format on
}

}  // namespace

std::span<const Option> all_options() {
  static const std::vector<Option> options = list_options();
  return options;
}

}  // namespace paceline
