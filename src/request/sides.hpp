// The two sides of a paired comparison: one request under two settings, or two operands.
#pragma once

#include "model/comparison.hpp"
#include "request/request.hpp"

namespace paceline {

struct SideRequest {
  Side side;
  Request request;
};

struct Sides {
  SideRequest base;
  SideRequest next;
  bool are_operands = false;

  bool differ_in(const std::string& key) const;
};

// Each setting is KEY=VALUE. Without any, the request must have two operands.
Sides make_sides(const Request& request, const Strings& base_settings,
                 const Strings& next_settings);

}  // namespace paceline
