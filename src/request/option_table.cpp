// A row for each option of a Request. In most, the columns are: key, field, set, flag, help, side
// key, what it applies to, and whether it adds up.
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

constexpr const char* c_code = "C files that paceline compiles, in a project or in --link";
constexpr const char* sycl_code = "the sycl back end, projects and commands";

// In the order of --help.
std::vector<Option> list_options() {
  using enum OptionSet;
  using enum Option::OnResume;
  return {
      {"whats", at<&Request::whats>},
      {"program_arguments", at<&Request::program_arguments>},
      {"allows_commands", at<&Request::allows_commands>},
      {"harness_options", at<&Request::harness_options>},
      {"place", at<&Request::place>},

      {"backends", at<&Request::backends>, cases, "-b,--backend LIST",
       "serial,omp,cuda:tuned (all that work here)", "backend"},
      {.key = "variant", .field = at<&Request::variant>, .side_key = "variant"},
      {"params", at<&Request::params>, cases, "-p,--param NAME=VALUES",
       "n=1000,4k  n=1Ki..16Mi:x4  n=4..64:4  type=f32", "p.NAME"},
      {"size", at<&Request::size>, cases, "--size NAME",
       "mini, small, medium, large or extralarge"},
      {"threads", at<&Request::threads>, cases, "--threads LIST",
       "thread counts for omp (the cores that it may use)", "threads",
       "the omp back end and Futhark's multicore; give another program its count with --env or a "
       "parameter"},
      {"cache",
       at<&Request::cache>,
       cases,
       "--cache STATE",
       "warm, or cold to flush before each call",
       nullptr,
       "benchmarks that use paceline's harness",
       false,
       {"warm", "cold"}},
      {"filters", at<&Request::filters>, cases, "--filter RE", "only the cases whose names match"},
      {"excludes", at<&Request::excludes>, cases, "--exclude RE",
       "not the cases whose names match"},
      {"entry", at<&Request::entry>, cases, "--entry NAME",
       "one entry point of a Futhark program (all)", "entry", "Futhark programs"},
      {.key = "driver",
       .field = at<&Request::driver>,
       .set = cases,
       .flag = "--driver NAME",
       .help = join(driver_choices()) + " (recognised)",
       .choices = driver_choices()},

      {"cxx", in_build<&BuildSettings::cxx>, toolchain, "--cxx COMPILER",
       "the C++ compiler ($CXX, else c++)", "cxx",
       "C and C++ that paceline compiles, except on sycl; a `build` step must run {cxx}, $CXX or a "
       "compiler on the PATH"},
      {"cxxflags", in_build<&BuildSettings::cxxflags>, toolchain, "--cxxflags FLAGS",
       "added to -O3 -march=native", "cxxflags",
       "C and C++ that paceline compiles; a `build` step must use {cxxflags} or a compiler on the "
       "PATH, and cuda takes only -D, -U and -I from it",
       true},
      {"cc", in_build<&BuildSettings::cc>, toolchain, "--cc COMPILER",
       "the C compiler (the one that goes with --cxx)", "cc", c_code},
      {"cflags", in_build<&BuildSettings::cflags>, toolchain, "--cflags FLAGS",
       "for C files, in place of --cxxflags", "cflags", c_code, true},
      {"cudaflags", in_build<&BuildSettings::cudaflags>, toolchain, "--cudaflags FLAGS",
       "added to -O3 -arch=native", "cudaflags", "the cuda back end, and a project's CUDA files",
       true},
      {"link", in_build<&BuildSettings::link>, toolchain, "--link FLAGS",
       "libraries, objects and sources to link", "link", "C and C++ programs that paceline links",
       true},
      {.key = "cmake_defines",
       .field = at<&Request::cmake_defines>,
       .side_key = "cmake.NAME",
       .applies_to = "a manifest's CMake projects"},
      {"sycl", in_build<&BuildSettings::sycl>, toolchain, "--sycl DIR",
       "the SYCL compiler's root (icpx on the PATH)", "sycl", sycl_code},
      {"ur", in_build<&BuildSettings::ur>, toolchain, "--ur DIR",
       "run under this install prefix of Unified Runtime", "ur", sycl_code},
      {"adapter", in_build<&BuildSettings::adapter>, toolchain, "--adapter NAME",
       "its adapter: level_zero, opencl, ...", "adapter", sycl_code},
      {"device", at<&Request::device>, toolchain, "--device NAME",
       "a device's index, or a part of its name", "device",
       "back ends with a device, such as cuda and opencl"},
      {"environment", at<&Request::environment>, toolchain, "--env NAME=VALUE",
       "set in the benchmark's environment", "env.NAME"},
      {.key = "no_wait",
       .field = at<&Request::no_wait>,
       .set = toolchain,
       .flag = "--no-wait",
       .help = "do not wait while another command measures or builds",
       .on_resume = replaced},

      {"rev", at<&Request::rev>, revision, "--rev REV", "build the sources of this git revision",
       "rev", "your own files, and not to the built-in benchmarks"},
      {.key = "no_rebuild",
       .field = at<&Request::no_rebuild>,
       .set = revision,
       .flag = "--no-rebuild",
       .help = "use the last build, even if its sources have changed",
       .on_resume = replaced_if_typed},

      {.key = "budget",
       .field = at<&Request::budget>,
       .flag = "--budget SECONDS",
       .on_resume = replaced_if_typed},
      {.key = "timeout",
       .field = at<&Request::timeout>,
       .set = measuring,
       .flag = "--timeout SECONDS",
       .help = fmt::format("limit for one call of a program ({})", default_timeout_seconds),
       .on_resume = replaced_if_typed},
      {"seed", at<&Request::seed>, measuring, "--seed N",
       fmt::format("of the inputs ({})", default_seed)},
      {"shared_gpu", at<&Request::shared_gpu>, measuring, "--shared-gpu",
       "accept a flagged time while another process uses the GPU"},

      {"once", at<&Request::once>, checking, "--once",
       "one call of each case, for a profiler or a test"},
      {"audit", nullptr, checking, "--audit",
       "spoil each answer, and fail unless the check notices"},
      {"sanitize", at<&Request::sanitize>, checking, "--sanitize",
       "one call under ASan and UBSan, or on cuda under compute-sanitizer"},

      {"no_shell", at<&Request::no_shell>, commands, "-N,--no-shell",
       "start the command without a shell"},
      {"prepare", at<&Request::prepare>, commands, "--prepare CMD",
       "run before each call, and not timed", nullptr, "commands; add --driver command"},
      {"warmup", at<&Request::warmup>, commands, "-w,--warmup N",
       "calls before the first timed one", nullptr,
       "commands; other benchmarks warm up by themselves"},

      {.key = "detach",
       .field = at<&Request::detach>,
       .flag = "--detach",
       .help = "leave the jobs to Slurm; --resume collects them",
       .on_resume = replaced},
      {"on", in_remote<&RemoteOptions::on>, remote, "--on ADDRESS",
       "ssh://[USER@]HOST, adb://[SERIAL], slurm://[PARTITION] or local"},
      {"ssh_options", in_remote<&RemoteOptions::ssh_options>, remote, "--ssh-option OPTION",
       "as after ssh's -o: Port=2222"},
      {"ssh_config", in_remote<&RemoteOptions::ssh_config>, remote, "--ssh-config FILE",
       "in place of ~/.ssh/config"},
      {"slurm_options", in_remote<&RemoteOptions::slurm_options>, remote, "--slurm-option OPTION",
       "for sbatch: --gres=gpu:1"},
      {"slurm_jobs", in_remote<&RemoteOptions::slurm_jobs>, remote, "--slurm-jobs N",
       "the array's size (by the number of cases)"},
      {"setup", in_remote<&RemoteOptions::setup>, remote, "--setup CMD",
       "run there first: module load cuda"},
      {"remote_folder", in_remote<&RemoteOptions::remote_folder>, remote, "--remote-dir DIR",
       "(~/.cache/paceline; on a device, /data/local/tmp)"},
      {"toolchain_file", in_remote<&RemoteOptions::toolchain_file>, remote, "--toolchain FILE",
       "build here, with this CMake toolchain file"},
      {"builds_here", in_remote<&RemoteOptions::builds_here>, remote, "--build-here",
       "even if the host has a compiler"},
  };
}

}  // namespace

std::span<const Option> all_options() {
  static const std::vector<Option> options = list_options();
  return options;
}

}  // namespace paceline
