// Runs, comparisons and a history as one HTML file that needs no network.
#pragma once

#include <nlohmann/json.hpp>

#include "analysis/history.hpp"
#include "formats/json.hpp"
#include "model/comparison.hpp"
#include "output/figures/figure.hpp"
#include "output/tables/text_table.hpp"

namespace paceline {

struct PageSummary {
  std::string headline;
  Strings lines;
};

// What a page shows. Its script gets this as JSON, which web/types.js describes.
struct PageContent {
  std::vector<PageSummary> summaries;
  Json findings = Json::array();  // tables above the figures
  Json figures = Json::array();
  Json tables = Json::array();
  Json details = Json::array();
  Json downloads = Json::array();
  Json timeline = Json::array();  // a history's runs
};

void add_run(PageContent& content, const Run& run, const TableOptions& options);
void add_comparison(PageContent& content, const Comparison& comparison,
                    const TableOptions& options);
void add_history(PageContent& content, const History& history);

// Adds a record's machines, toolchain and command line.
void add_details(PageContent& content, const std::string& title, const Provenance& about);

Json figure_json(const Figure& figure);

Json table_json(const std::string& title, const std::vector<TextColumn>& columns, Json rows);

// A row of one case, which the filter applies to. `keys` are the numbers that cells sort by.
Json row_json(const TextRow& row, const std::string& case_name = "",
              const std::map<std::size_t, double>& keys = {});

// `history` may be null.
std::string html_page(const std::vector<Record>& records, const History* history,
                      const PlotOptions& options);

}  // namespace paceline
