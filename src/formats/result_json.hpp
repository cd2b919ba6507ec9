// Results, runs and comparisons as the JSON that schemas/ describes. Reading throws UserError
// with the place, such as `results[3].status: ...`; the caller adds where the JSON came from.
#pragma once

#include <string>

#include "formats/json.hpp"
#include "model/comparison.hpp"
#include "model/fields.hpp"
#include "model/result.hpp"

namespace paceline {

inline constexpr const char* run_format = "paceline-run";
inline constexpr const char* comparison_format = "paceline-comparison";
inline constexpr int format_version = 1;

Json params_to_json(const Params& params);

// With the bound and the share that follow from it. The result must have a ceiling.
Json ceiling_to_json(const Result& result);

// The ends of result_json_write.cpp and result_json_read.cpp list the structs that these serve.
template <HasFields Struct>
void to_json(Json& json, const Struct& object);
void to_json(Json& json, const Run& run);
void to_json(Json& json, const Comparison& comparison);

template <HasFields Struct>
void from_json(const Json& json, Struct& object);
void from_json(const Json& json, Doubt& doubt);
void from_json(const Json& json, Run& run);
void from_json(const Json& json, Comparison& comparison);

// As `to_json`, less the transient fields.
template <HasFields Case>
Json case_to_file_json(const Case& each);

// The record with an empty list of cases.
Json header_to_json(const Record& record);

// A run or a comparison, as its "format" field says.
Record record_from_json(const Json& json);

// Version 0.1 stored "lower is better" for every number of another tool that it could not place.
// This makes such a direction unknown, as the tool's reader would now.
void forget_guessed_directions(Result& result);

// Without the fields that have their defaults: what the store keeps of each case.
// `from_json` reads it back. It is written as text, since building a tree for each case would take
// most of a large import's time.
std::string brief_json(const Result& result);

}  // namespace paceline
