// Colours from Okabe and Ito's palette, which readers with any common colour blindness tell apart.
#pragma once

#include "output/figures/figure.hpp"

namespace paceline {

namespace colours {
inline constexpr const char* grey = "#777777";
inline constexpr const char* blue = "#0072b2";
inline constexpr const char* sky = "#56b4e9";
inline constexpr const char* orange = "#e69f00";
inline constexpr const char* green = "#009e73";
inline constexpr const char* purple = "#cc79a7";
inline constexpr const char* vermilion = "#d55e00";
}  // namespace colours

Pen numbered_pen(std::size_t number);

// A back end has its colour, and a variant its marker and dash.
Pen pen_of_column(const std::string& column);

// Where two series have the same pen, the later one gets another marker and dash. Where all have
// the same, no back end tells them apart, and they get colours of their own.
void tell_pens_apart(std::vector<Series>& series);

}  // namespace paceline
