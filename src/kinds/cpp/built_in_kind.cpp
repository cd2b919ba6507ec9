// The suites that come with paceline. Their descriptions were written when it was built.
#include "kinds/cpp/sources.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

Strings built_in_names(const Selector& selector) {
  Strings names;
  for (const BuiltInSource& source : built_in_sources_for(selector)) {
    for (const BenchmarkInfo& info : source.description.benchmarks)
      names.push_back(source.suite + "/" + info.name);
  }
  return names;
}

class BuiltInKind : public Kind {
 public:
  BuiltInKind()
      : Kind({.name = "built-in",
              .is_built_in = true,
              .uses_backends = true,
              .lists_without_building = true}) {}

  std::optional<Operand> recognise_name(const std::string& text,
                                        const Lookup& /*lookup*/) const override {
    // The suite first, since the rest of another kind's operand may be no selector.
    const std::string suite = suite_in(text);
    if (suite == "all") return Operand{this, text, {}, parse_selector(text)};
    if (suite.empty() || built_in_names({.name = suite}).empty() ||
        built_in_names(parse_selector(text)).empty())
      return std::nullopt;
    return Operand{this, text, {}, parse_selector(text)};
  }

  Strings known_names(const Lookup& /*lookup*/) const override { return built_in_names({}); }

  void list(std::span<const Operand> operands, BuildContext& /*context*/,
            Listing& listing) const override {
    for (const Operand& operand : operands) {
      for (const BuiltInSource& source : built_in_sources_for(operand.selector)) {
        for (const BenchmarkInfo& info : source.description.benchmarks) {
          Benchmark& benchmark = listing.benchmarks.emplace_back(
              source_benchmark(source.file, source.description, info, operand));
          benchmark.info.name = source.suite + "/" + info.name;
          benchmark.is_built_in = true;
          benchmark.is_required = false;
        }
      }
    }
  }

  fs::path repository(const Operand& operand, const Strings& /*revisions*/,
                      Context& /*context*/) const override {
    throw UserError(
        "{} is built in, and the same at every commit; to bisect a compiler, add --repo and "
        "--build",
        operand.text);
  }

  std::uintmax_t clean(const Operand& operand, const Workdir& workdir) const override {
    std::uintmax_t bytes = 0;
    for (const BuiltInSource& source : built_in_sources_for(operand.selector))
      bytes += remove_source_builds(source.file, workdir);
    return bytes;
  }

  Strings remote_places(const Operand& operand) const override {
    return built_in_names(operand.selector);
  }
};

}  // namespace

const Kind& built_in_kind() {
  static const BuiltInKind kind;
  return kind;
}

}  // namespace paceline
