#include "pipeline/prepare/reached_settings.hpp"

#include <algorithm>

#include "kinds/futhark/backends.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "toolchains/backends.hpp"
#include "toolchains/flags.hpp"

namespace paceline {
namespace {

struct GivenSetting {
  std::string name;
  bool is_given;
  const char* applies_to;
};

std::vector<GivenSetting> given_settings(const Request& request) {
  const BuildSettings& build = request.build;
  const char* c_code = "C files that paceline compiles, in a project or in --link";
  const char* sycl_code = "the sycl back end, projects and commands";
  return {
      {"cxx", !build.cxx.empty(),
       "C and C++ that paceline compiles, except on sycl; a `build` step must run {cxx}, $CXX or "
       "a compiler on the PATH"},
      {"cxxflags", !build.cxxflags.empty(),
       "C and C++ that paceline compiles; a `build` step must use {cxxflags} or a compiler on the "
       "PATH, and cuda takes only -D, -U and -I from it"},
      {"cc", !build.cc.empty(), c_code},
      {"cflags", !build.cflags.empty(), c_code},
      {"cudaflags", !build.cudaflags.empty(), "the cuda back end, and a project's CUDA files"},
      {"link", !build.link.empty(), "C and C++ programs that paceline links"},
      {"cmake.NAME", !request.cmake_defines.empty(), "a manifest's CMake projects"},
      {"sycl", !build.sycl.empty(), sycl_code},
      {"ur", !build.ur.empty(), sycl_code},
      {"adapter", !build.adapter.empty(), sycl_code},
      {"rev", !is_working_tree(request.rev), "your own files, and not to the built-in benchmarks"},
      {"entry", !request.entry.empty(), "Futhark programs"},
      {"device", !request.device.empty(), "back ends with a device, such as cuda and opencl"},
      {"threads", !request.threads.empty(),
       "the omp back end and Futhark's multicore; give another program its count with --env or a "
       "parameter"},
      {"cache", request.cache == "cold", "benchmarks that use paceline's harness"},
      {"prepare", !request.prepare.empty(), "commands; add --driver command"},
      {"warmup", request.warmup > 0, "commands; other benchmarks warm up by themselves"}};
}

void add_compiler_settings(const Way& way, const BuildSettings& build,
                           std::set<std::string>& reached) {
  const std::string& backend = way.column.backend;
  const Strings linked = shell_words(build.link);
  const auto is_c = [](const std::string& word) { return word.ends_with(".c"); };
  const auto is_file = [](const std::string& word) { return !word.starts_with('-'); };
  reached.insert("link");
  if (backend != "sycl") reached.insert("cxx");
  if (backend == "cuda") reached.insert("cudaflags");
  if (backend != "cuda" || std::ranges::any_of(linked, is_file) ||
      !preprocessor_flags(anchored_flags(build.cxxflags, build.folder)).empty()) {
    reached.insert("cxxflags");
  }
  if (std::ranges::any_of(linked, is_c)) reached.insert({"cc", "cflags"});
}

void add_settings_of_way(const Offer& offer, const Way& way, const BuildSettings& build,
                         std::set<std::string>& reached) {
  if (!offer.is_built_in) reached.insert("rev");
  if (way.futhark) {
    reached.insert({"entry", "cc", "cflags"});
    if (build.cc.empty()) reached.insert("cxx");
    if (build.cflags.empty()) reached.insert("cxxflags");
    if (find_futhark_backend(way.column.backend)->has_device) reached.insert("device");
    if (find_futhark_backend(way.column.backend)->has_threads) reached.insert("threads");
    return;
  }
  if (way.recipe || offer.is_from_source) add_compiler_settings(way, build, reached);
  const bool is_native = way.program.driver == native_driver;
  if (!is_native || way.column.backend == "sycl" || offer.is_from_manifest)
    reached.insert({"sycl", "ur", "adapter"});
  if (way.program.driver == command_driver) reached.insert({"prepare", "warmup"});
  if (!is_native) return;
  reached.insert("cache");
  if (way.column.backend == "omp" && !offer.info.params.contains(threads_param))
    reached.insert("threads");
  const Backend* backend = find_backend(way.column.backend);
  if (backend == nullptr || backend->has_device()) reached.insert("device");
}

}  // namespace

std::set<std::string> settings_reaching(const Selection& selection, const Request& request) {
  std::set<std::string> reached = selection.offers.reached_settings;
  const Way* last = nullptr;
  for (const SelectedCase& each : selection.cases) {
    const Way& way = selection.way_of(each);
    if (std::exchange(last, &way) != &way)
      add_settings_of_way(selection.offer_of(each), way, request.build, reached);
  }
  return reached;
}

void refuse_idle_settings(const std::vector<Request>& requests,
                          const std::vector<Workload>& workloads) {
  // What failed to build may be what a setting was meant for.
  const auto has_failure = [](const Workload& workload) {
    return std::ranges::count(workload.failures, Status::failed, &Result::status) > 0;
  };
  if (std::ranges::any_of(workloads, has_failure)) return;
  std::set<std::string> reached;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    for (const GivenSetting& setting : given_settings(requests[i])) {
      if (setting.is_given && workloads[i].reached_settings.contains(setting.name))
        reached.insert(setting.name);
    }
  }
  for (const Request& request : requests) {
    for (const GivenSetting& setting : given_settings(request)) {
      if (!setting.is_given || reached.contains(setting.name)) continue;
      throw UserError("the setting `{}` has no effect on {}; leave it out. It applies to {}",
                      setting.name, join(request.whats, " "), setting.applies_to);
    }
  }
}

}  // namespace paceline
