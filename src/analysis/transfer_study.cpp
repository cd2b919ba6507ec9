#include "analysis/transfer_study.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace paceline {
namespace {

std::int64_t whole_param(const CaseId& id, const std::string& name) {
  const auto found = id.params.find(name);
  if (found == id.params.end()) return 0;
  const auto* whole = std::get_if<std::int64_t>(&found->second);
  return whole ? *whole : 0;
}

std::optional<TransferRow> transfer_row(const Result& result) {
  if (!is_transfer_case(result.id)) return std::nullopt;
  const bool is_brook = result.id.backend == "brook";
  if (result.status != Status::ok || result.has_doubtful_time() || !result.flops)
    return std::nullopt;

  TransferRow row{.length = whole_param(result.id, "length"),
                  .runs = whole_param(result.id, "runs"),
                  .total = result.value_of("time"),
                  .upload = result.value_of("upload"),
                  .kernel = result.value_of("kernel"),
                  .download = result.value_of("download")};
  if (row.length < 1 || row.runs < 1 || std::isnan(row.total)) return std::nullopt;
  const double flops_per_step = is_brook ? 1 : 2;
  row.steps = *result.flops / flops_per_step / row.floats() / static_cast<double>(row.runs);
  if (is_brook) row.kernel = row.total - (std::isnan(row.upload) ? 0 : row.upload) - row.download;
  return row;
}

}  // namespace

bool is_transfer_case(const CaseId& id) {
  return id.benchmark == (id.backend == "brook" ? "RunK2D" : "transfer/chain");
}

std::vector<TransferStudy> transfer_studies(const Run& run) {
  std::map<std::string, std::vector<TransferRow>> by_column;
  for (const Result& result : run.results) {
    const std::optional<TransferRow> row = transfer_row(result);
    if (!row) continue;
    const std::string machine = result.machine == local_machine ? "" : "@" + result.machine;
    by_column[result.id.column() + machine].push_back(*row);
  }
  std::vector<TransferStudy> studies;
  for (auto& [column, rows] : by_column) {
    std::ranges::sort(rows, {},
                      [](const TransferRow& row) { return std::pair(row.length, row.runs); });
    studies.push_back({column, std::move(rows)});
  }
  return studies;
}

TransferCosts fit_transfer_costs(const TransferStudy& study) {
  const auto [fewest, most] = std::ranges::minmax(study.rows, {}, &TransferRow::runs);
  std::vector<CostPoint> uploads;
  std::vector<CostPoint> launches;
  std::vector<CostPoint> downloads;
  for (const TransferRow& row : study.rows) {
    if (row.runs == most.runs) {
      launches.push_back({row.bytes(), row.kernel / static_cast<double>(row.runs)});
    }
    // Short round trips give the most samples.
    if (row.runs == fewest.runs) {
      uploads.push_back({row.bytes(), row.upload});
      downloads.push_back({row.bytes(), row.download});
    }
  }
  return {fit_cost_line(uploads), fit_cost_line(launches), fit_cost_line(downloads)};
}

}  // namespace paceline
