#include "output/tables/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

namespace paceline {
namespace {

struct Multiple {
  const char* suffix;
  double size;
  double most = 999.5;  // from here on, the next multiple is used
};

std::string in_multiples(double value, std::span<const Multiple> multiples) {
  if (!std::isfinite(value)) return "-";
  while (multiples.size() > 1 && std::abs(value) / multiples[0].size >= multiples[0].most) {
    multiples = multiples.subspan(1);
  }
  return format_number(value / multiples[0].size) + multiples[0].suffix;
}

bool is_small_whole_number(double value) {
  return std::abs(value) < 1000 && value == std::round(value);
}

}  // namespace

std::string format_number(double value) {
  const double size = std::abs(value);
  if (!std::isfinite(value)) return "-";
  if (size == 0) return "0";
  if (size < 1e-3 || size >= 1e7) return fmt::format("{:.2e}", value);
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(size / 0.9995)));
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string format_seconds(double seconds) {
  constexpr std::array multiples{Multiple{" ns", 1e-9},     Multiple{" µs", 1e-6},
                                 Multiple{" ms", 1e-3},     Multiple{" s", 1, 120},
                                 Multiple{" min", 60, 120}, Multiple{" h", 3600}};
  return seconds == 0 ? "0 s" : in_multiples(seconds, multiples);
}

std::string format_bytes(double bytes) {
  constexpr std::array multiples{Multiple{" B", 1, 1023.5}, Multiple{" KiB", 0x1p10, 1023.5},
                                 Multiple{" MiB", 0x1p20, 1023.5}, Multiple{" GiB", 0x1p30, 1023.5},
                                 Multiple{" TiB", 0x1p40}};
  if (is_small_whole_number(bytes)) return fmt::format("{:.0f} B", bytes);
  return in_multiples(bytes, multiples);
}

std::string format_joules(double joules) {
  constexpr std::array multiples{Multiple{" µJ", 1e-6}, Multiple{" mJ", 1e-3}, Multiple{" J", 1}};
  return in_multiples(joules, multiples);
}

std::string format_percent(double fraction) {
  if (!std::isfinite(fraction)) return "-";
  return fmt::format("{:.{}f}%", 100 * fraction, std::abs(fraction) < 0.0995 ? 1 : 0);
}

std::string format_change(double ratio) {
  if (!std::isfinite(ratio)) return "-";
  const double percent = 100 * (ratio - 1);
  if (std::abs(percent) < 0.05) return "0.0%";
  return fmt::format("{:+.{}f}%", percent, percent < 99.95 ? 1 : 0);
}

std::string format_quantity(double value, const std::string& unit) {
  constexpr std::array multiples{Multiple{"", 1, 9999.5}, Multiple{"k", 1e3}, Multiple{"M", 1e6},
                                 Multiple{"G", 1e9}, Multiple{"T", 1e12}};
  if (!std::isfinite(value)) return "-";
  if (unit == "s") return format_seconds(value);
  if (unit == "B") return format_bytes(value);
  const std::string number =
      is_small_whole_number(value) ? fmt::format("{:.0f}", value) : in_multiples(value, multiples);
  return unit.empty() ? number : number + " " + unit;
}

}  // namespace paceline
