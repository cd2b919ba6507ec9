#include "commands/list_job.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "model/masking.hpp"
#include "model/secrets.hpp"
#include "output/tables/text_table.hpp"
#include "pipeline/resolve/selection.hpp"

namespace paceline {
namespace {

struct Listed {
  const BenchmarkInfo* info;
  std::map<std::string, std::set<Value>> params;
  std::map<std::string, std::set<std::string>> variants;  // by back end
  Strings backends;
  Strings cases;
};

std::vector<Listed> by_benchmark(const Selection& selection) {
  std::vector<Listed> listed;
  std::map<std::string, std::size_t> place;
  for (const SelectedCase& each : selection.cases) {
    const auto [known, is_new] = place.emplace(each.id.benchmark, listed.size());
    if (is_new) listed.push_back({&selection.offer_of(each).info});
    Listed& entry = listed[known->second];
    for (const auto& [name, value] : each.id.params) entry.params[name].insert(value);
    if (!entry.variants.contains(each.id.backend)) entry.backends.push_back(each.id.backend);
    entry.variants[each.id.backend].insert(each.id.variant);
    entry.cases.push_back(each.id.name());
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
    rows.push_back({entry.info->name, join_present(lines, "\n")});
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
    all.push_back({{"benchmark", entry.info->name},
                   {"about", entry.info->about},
                   {"params", params},
                   {"sizes", size_names(*entry.info)},
                   {"backends", entry.variants},
                   {"cases", entry.cases}});
  }
  return dump_json(all, 1) + "\n";
}

}  // namespace

std::string list_benchmarks(const Request& request, bool as_cases, Format format, Context& context,
                            std::vector<Result>& failures) {
  Workshop workshop(context, request);
  Selection selection = select_cases(workshop);
  for (SelectedCase& each : selection.cases) mask_secrets(each.id);
  for (Offer& offer : selection.offers.benchmarks) offer.info.name = masked_name(offer.info.name);
  failures = selection.offers.failures;
  if (format == Format::json) return listing_json(by_benchmark(selection));
  if (!as_cases) return listing_table(by_benchmark(selection));
  std::string lines;
  for (const SelectedCase& each : selection.cases) lines += printable(each.id.name()) + "\n";
  return lines;
}

}  // namespace paceline
