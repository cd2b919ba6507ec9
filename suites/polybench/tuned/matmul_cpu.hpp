// The MatMul kernel's launch in Highway. Each thread computes a rectangle of C by itself, so that
// none waits for another.
#pragma once

#include "../../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "../polybench/tuned/matmul_cpu-inl.hpp"
#include <hwy/foreach_target.h>

#include <paceline/share.hpp>
#include <paceline/variant.hpp>

#include "../../common/highway_dispatch.hpp"
#include "../../common/team.hpp"
#include "matmul_cpu-inl.hpp"

namespace paceline::suites {

PACELINE_EXPORT_BOTH(multiply);

// Into how many columns of rectangles C is cut. A thread packs the rows of A and the columns of B
// that its rectangle spans, which is least work for a square.
inline long rectangles_across(long rows, long columns, long team_size) {
  const auto outline = [&](long across) { return rows * across / team_size + columns / across; };
  long best = 1;
  for (long across = 2; across <= team_size; ++across) {
    if (team_size % across == 0 && outline(across) < outline(best)) best = across;
  }
  return best;
}

template <typename Real>
void multiply_rectangle(Product<Real> part, Steps a_steps, Member member) {
  const long across = rectangles_across(part.rows, part.columns, member.team_size);
  const Share rows = share_of(part.rows, member.index / across, member.team_size / across);
  const Share columns = share_of(part.columns, member.index % across, across, 64 / sizeof(Real));
  part.rows = rows.end - rows.begin;
  part.columns = columns.end - columns.begin;
  if (part.rows == 0 || part.columns == 0) return;
  part.a += rows.begin * a_steps.row;
  part.b += columns.begin;
  part.c += rows.begin * part.row_length + columns.begin;
  PACELINE_DISPATCH(multiply, Real)(part, a_steps);
}

template <typename Real>
void multiply_on_team(const Product<Real>& whole, Steps a_steps) {
  constexpr long most_unshared_work = 1L << 17;  // about as long as waking the team takes
  if (whole.rows * whole.columns * whole.depth <= most_unshared_work) {
    report_threads(1);
    multiply_rectangle(whole, a_steps, Member{});
  } else {
    on_team([&](Member member) { multiply_rectangle(whole, a_steps, member); });
  }
}

template <typename Real>
void cpu_matmul(long rows, long columns, long row_length, long depth, Real alpha, const Real* a,
                const Real* b, Real beta, Real* c) {
  multiply_on_team<Real>({rows, columns, row_length, depth, alpha, a, b, beta, c},
                         {.row = depth, .column = 1});
}

}  // namespace paceline::suites
