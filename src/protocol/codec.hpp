// What passes between paceline and paceline-worker: a plan in, a stream of events out, each one
// line of JSON.
#pragma once

#include <string>

#include "protocol/events.hpp"
#include "protocol/plan.hpp"

namespace paceline {

std::string plan_to_line(const Plan& plan);
Plan plan_from_line(const std::string& line);

std::string query_to_line(const Query& query);
Query query_from_line(const std::string& line);

std::string event_to_line(const Event& event);
Event event_from_line(const std::string& line);

}  // namespace paceline
