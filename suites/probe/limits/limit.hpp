// What the hardware's own figures allow.
#pragma once

#include <paceline/paceline.hpp>
#include <sstream>
#include <string>

namespace paceline::suites {

struct Limit {
  double rate = 0;  // bytes or flops a second; zero where it cannot be derived
  std::string basis;
};

template <typename... Parts>
std::string in_words(const Parts&... parts) {
  std::ostringstream text;
  text.precision(3);
  (text << ... << parts);
  return text.str();
}

inline void record_limit(Case& c, const Limit& limit) {
  if (limit.rate <= 0) return;
  c.fact("limit", limit.rate);
  c.fact("limit_basis", limit.basis.c_str());
}

}  // namespace paceline::suites
