// A sparse matrix laid out so that every warp and block of a GPU has about the same work, however
// long its rows are.
//
// A slice is a warp's work, with the k-th entries of its 32 lanes side by side. It has 32 short
// rows, or one piece of a long row. A window is a block's work: slices from neighbouring rows.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "../../common/sparse.hpp"

namespace paceline::suites {

struct SliceLimits {
  long windows;
  int short_row;  // the most entries that one lane takes alone
  int piece;
};

class BalancedSlices {
 public:
  static constexpr int lanes = 32;

  BalancedSlices(const CompressedRows& matrix, const SliceLimits& limits)
      : rows_(static_cast<int>(matrix.rows())), short_row_(limits.short_row) {
    std::vector<Piece> pieces = cut_rows(matrix, limits.piece);
    long total = 0;
    for (const Piece& piece : pieces) total += cost(piece);
    long done = 0;
    auto end = pieces.begin();
    for (long window = 1; window <= limits.windows; ++window) {
      const auto begin = end;
      for (; end != pieces.end() && done < total * window / limits.windows; ++end)
        done += cost(*end);
      add_window({begin, end});
    }
  }

  std::vector<Entry> entries;
  std::vector<int> window_starts{0};  // in slices
  std::vector<int> slice_starts{0};   // in steps of 32 entries

  // For each lane, its row or -1. All lanes of a piece have the same. Numbers past the last row
  // stand for partial sums, of the rows with several pieces.
  std::vector<int> targets;
  std::vector<int> summed_rows;
  std::vector<int> partial_starts{0};  // for each of those

 private:
  struct Piece {
    int target;
    std::span<const Entry> entries;
  };

  struct Slice {
    std::span<const Piece> pieces;
    long steps;
  };

  bool is_long(const Piece& piece) const { return std::ssize(piece.entries) > short_row_; }

  long cost(const Piece& piece) const {
    return std::ssize(piece.entries) + (is_long(piece) ? 2 * lanes : 2);
  }

  std::vector<Piece> cut_rows(const CompressedRows& matrix, long most) {
    std::vector<Piece> pieces;
    for (int row = 0; row < rows_; ++row) {
      const long length = matrix.length(row);
      const auto all = std::span(matrix.entries).subspan(matrix.starts[row], length);
      if (length <= most) {
        pieces.push_back({row, all});
        continue;
      }
      int partial = partial_starts.back();
      for (long at = 0; at < length; at += most)
        pieces.push_back({rows_ + partial++, all.subspan(at, std::min(most, length - at))});
      summed_rows.push_back(row);
      partial_starts.push_back(partial);
    }
    return pieces;
  }

  // The longest slices come first, so that the warps finish together.
  void add_window(std::span<Piece> pieces) {
    std::ranges::sort(pieces, {}, [](const Piece& piece) {
      return std::pair(-std::ssize(piece.entries), piece.entries.data());
    });
    std::vector<Slice> slices;
    for (; !pieces.empty(); pieces = pieces.subspan(slices.back().pieces.size())) {
      const long length = std::ssize(pieces[0].entries);
      slices.push_back(
          is_long(pieces[0])
              ? Slice{pieces.first(1), (length + lanes - 1) / lanes}
              : Slice{pieces.first(std::min<long>(lanes, std::ssize(pieces))), length});
    }
    std::ranges::sort(slices, {}, [](const Slice& slice) {
      return std::pair(-slice.steps, slice.pieces.data());
    });
    for (const Slice& slice : slices) add_slice(slice);
    window_starts.push_back(window_starts.back() + static_cast<int>(slices.size()));
  }

  void add_slice(const Slice& slice) {
    const Piece& first = slice.pieces[0];
    const long start = std::ssize(entries);
    const Entry padding{0, slice.steps > 0 ? first.entries[0].column : 0, 0};
    entries.resize(start + lanes * slice.steps, padding);
    slice_starts.push_back(static_cast<int>(entries.size() / lanes));
    if (is_long(first)) {
      std::ranges::copy(first.entries, entries.begin() + start);
      targets.insert(targets.end(), lanes, first.target);
      return;
    }
    for (long lane = 0; lane < std::ssize(slice.pieces); ++lane) {
      const Piece& piece = slice.pieces[lane];
      for (long k = 0; k < std::ssize(piece.entries); ++k)
        entries[start + lanes * k + lane] = piece.entries[k];
      targets.push_back(piece.target);
    }
    targets.insert(targets.end(), lanes - slice.pieces.size(), -1);
  }

  int rows_;
  int short_row_;
};

}  // namespace paceline::suites
