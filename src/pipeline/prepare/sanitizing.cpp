#include "pipeline/prepare/sanitizing.hpp"

#include "drivers/recognise.hpp"
#include "pipeline/resolve/selection.hpp"
#include "toolchains/sanitizers.hpp"

namespace paceline {

Unavailable lack_of_sanitizer(const Way& way) {
  const std::string& backend = way.column.backend;
  if (way.futhark) return "--sanitize does not reach Futhark programs";
  if (backend == command_driver) return "--sanitize does not reach commands";
  if (backend == "cuda") return std::nullopt;
  if (!is_sanitized_on_host(backend))
    return "--sanitize does not reach its kernels; use serial, omp or cuda";
  if (way.recipe) return std::nullopt;
  if (has_address_sanitizer(fs::path(way.program.command.directory) / way.program.executable()))
    return std::nullopt;
  return "--sanitize needs its executable to be built with " + host_sanitizer_flags().front();
}

Unavailable lack_without_compute_sanitizer(const Way& way) {
  if (way.column.backend != "cuda") return std::nullopt;
  return "there is no compute-sanitizer beside nvcc or on the PATH; install it with the CUDA "
         "toolkit";
}

bool is_named_for_sanitizing(const Request& request, const Offer& offer, const Way& way) {
  if (is_asked_for(request, offer, way.column)) return true;
  if (way.recipe) return way.recipe->source.extension() == ".cu" && !offer.is_built_in;
  return !offer.is_from_manifest || !offer.selector.name.empty();
}

}  // namespace paceline
