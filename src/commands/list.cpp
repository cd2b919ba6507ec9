// `paceline list`: what there is to run, whether or not each back end works here.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "commands/commands.hpp"
#include "formats/json.hpp"
#include "model/masking.hpp"
#include "model/secrets.hpp"
#include "output/exports/output.hpp"
#include "output/tables/text_table.hpp"
#include "pipeline/resolve/operands.hpp"
#include "pipeline/resolve/selection.hpp"
#include "request/context.hpp"

namespace paceline {
namespace {

struct Listed {
  std::string name;  // with masks
  const BenchmarkInfo* info;
  std::map<std::string, std::set<Value>> params;
  std::map<std::string, std::set<std::string>> variants;  // by back end
  Strings backends;
  Strings cases;
};

std::vector<Listed> by_benchmark(const Selection& selection) {
  std::vector<Listed> listed;
  std::map<std::string, std::size_t> place;
  for (const CaseGroup& group : selection.groups) {
    for (const CaseId& id : group.cases) {
      const auto [known, is_new] = place.emplace(id.benchmark, listed.size());
      if (is_new) listed.push_back({id.benchmark, &group.benchmark->info});
      Listed& entry = listed[known->second];
      for (const auto& [name, value] : id.params) entry.params[name].insert(value);
      if (!entry.variants.contains(id.backend)) entry.backends.push_back(id.backend);
      entry.variants[id.backend].insert(id.variant);
      entry.cases.push_back(id.name());
    }
  }
  return listed;
}

Strings size_names(const BenchmarkInfo& info) {
  Strings names;
  for (const NamedSize& size : info.sizes) names.push_back(size.name);
  return names;
}

std::string params_text(const Listed& entry) {
  constexpr std::size_t most_shown = 8;
  Strings parts;
  for (const auto& [name, values] : entry.params) {
    Strings texts;
    for (const Value& value : values) texts.push_back(to_string(value));
    if (texts.size() > most_shown) texts = {texts[0], texts[1], "...", texts.back()};
    parts.push_back(name + "=" + join(texts, ","));
  }
  for (const auto& [alias, names] : entry.info->aliases)
    parts.push_back(fmt::format("(-p {} sets {})", alias, join(names, ",")));
  for (const auto& [alternative, names] : entry.info->alternatives)
    parts.push_back(fmt::format("(-p {} replaces {})", alternative, join(names, ",")));
  return join(parts, " ");
}

std::string backends_text(const Listed& entry) {
  Strings parts;
  for (const std::string& backend : entry.backends) {
    for (const std::string& variant : entry.variants.at(backend))
      parts.push_back(CaseId{.backend = backend, .variant = variant}.column());
  }
  return join(parts, " ");
}

std::string listing_table(const std::vector<Listed>& listed) {
  std::vector<Strings> rows;
  for (const Listed& entry : listed) {
    const Strings sizes = size_names(*entry.info);
    const Strings lines{entry.info->about, params_text(entry),
                        sizes.empty() ? "" : "--size " + join(sizes, "|"),
                        "-b " + backends_text(entry)};
    rows.push_back({entry.name, join_present(lines, "\n")});
  }
  return render_text_table({}, rows, style_for(STDOUT_FILENO));
}

std::string listing_json(const std::vector<Listed>& listed) {
  Json all = Json::array();
  for (const Listed& entry : listed) {
    Json params = Json::object();
    for (const auto& [name, values] : entry.params) {
      for (const Value& value : values)
        std::visit([&, &name = name](const auto& held) { params[name].push_back(held); }, value);
    }
    all.push_back({{"benchmark", entry.name},
                   {"about", entry.info->about},
                   {"params", params},
                   {"sizes", size_names(*entry.info)},
                   {"backends", entry.variants},
                   {"cases", entry.cases}});
  }
  return dump_json(all, 1) + "\n";
}

// A block for each benchmark, or a line for each case. JSON always has both.
std::string listing_text(Selection& selection, bool as_cases, Format format) {
  std::string lines;
  for (CaseGroup& group : selection.groups) {
    for (CaseId& id : group.cases) {
      mask_secrets(id);
      lines += printable(id.name()) + "\n";
    }
  }
  if (format == Format::json) return listing_json(by_benchmark(selection));
  return as_cases ? lines : listing_table(by_benchmark(selection));
}

}  // namespace

int list_command(const Invocation& invocation) {
  Request request{.program_arguments = invocation.program_arguments};
  bool as_cases = false;
  Format format = Format::table;
  CommandFlags flags("paceline list", "List benchmarks with their parameters, sizes and back ends.",
                     "paceline list stream --cases -b omp");
  flags.operands("WHAT", request.whats, whats_help);
  flags.toggle("--cases", as_cases, "a line for each case, with its name");
  add_options(flags, request, {OptionSet::cases, OptionSet::toolchain, OptionSet::revision});
  add_table_or_json_option(flags, format);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (request.whats.empty()) request.whats = default_whats({"all"});

  Context context = flags.context(invocation);
  BuildContext builds(context, request);
  Selection selection = select_cases(builds);
  print_result(listing_text(selection, as_cases, format));
  return report_failures(selection.listing->failures, context.console());
}

}  // namespace paceline
