// Results, runs and comparisons as the JSON that schemas/ describes. Reading throws UserError
// with the place, such as `results[3].status: ...`; the caller adds where the JSON came from.
#pragma once

#include <string>

#include "formats/json.hpp"
#include "model/comparison.hpp"

namespace paceline {

inline constexpr const char* run_format = "paceline-run";
inline constexpr const char* comparison_format = "paceline-comparison";
inline constexpr int format_version = 1;

Json params_to_json(const Params& params);
Params params_from_json(const Json& json);

// With the bound and the share that follow from it. The result must have a ceiling.
Json ceiling_to_json(const Result& result);

void to_json(Json& json, const CaseId& id);
void to_json(Json& json, const Metric& metric);
void to_json(Json& json, const Result& result);
void to_json(Json& json, const Machine& machine);
void to_json(Json& json, const PlayedRound& round);
void to_json(Json& json, const CaseVerdict& verdict);
void to_json(Json& json, const Run& run);
void to_json(Json& json, const Comparison& comparison);

void from_json(const Json& json, CaseId& id);
void from_json(const Json& json, Metric& metric);
void from_json(const Json& json, Result& result);
void from_json(const Json& json, Machine& machine);
void from_json(const Json& json, PlayedRound& round);
void from_json(const Json& json, CaseVerdict& verdict);
void from_json(const Json& json, Run& run);
void from_json(const Json& json, Comparison& comparison);

// The record with an empty list of cases.
Json header_to_json(const Record& record);

// A run or a comparison, as its "format" field says.
Record record_from_json(const Json& json);

}  // namespace paceline
