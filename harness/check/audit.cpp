#include "check/audit.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "arrays/words.hpp"
#include "check/output_check.hpp"
#include "paceline/benchmark.hpp"

namespace paceline::detail {
namespace {

using Bytes = std::vector<char>;

class ColumnAudit {
 public:
  ColumnAudit(Verifier& verifier, const Column& column)
      : verifier_(&verifier), column_(&column), array_(&column.array()), right_(copy_of_device()) {}

  long run() {
    array_->restore();
    if (array_->role() == Role::output) array_->memory().fill(poison());
    Bytes fresh = copy_of_device();
    if (column_->field_number() == 0) expect_caught("nothing was written to " + array_->name());

    const long middle = array_->count / 2;
    Bytes spoiled(column_->type().bytes);
    if (is_floating(column_->type())) {
      fill_bytes(spoiled.data(), spoiled.size(), poison_word(Poison::invalid, column_->type()));
      try_element(middle, spoiled.data(), "was NaN");
    }

    // A first attempt that passes has measured how far the tolerance widens.
    const auto spoil = [&] {
      std::memcpy(spoiled.data(), place_in(right_, middle), spoiled.size());
      return shift({column_->type(), spoiled.data(), 1}, error_at(middle));
    };
    spoil();
    put_element(middle, spoiled.data());
    if (is_caught()) {
      ++spoilings_;
    } else {
      const double distance = spoil();
      try_element(middle, spoiled.data(), "was off by " + Value::shortest_text(distance));
    }

    if (const auto last = last_changed(fresh))
      try_element(*last, place_in(fresh, *last), "was stale");

    array_->write(right_.data());
    return spoilings_;
  }

 private:
  char* place_in(Bytes& whole, long index) const {
    return static_cast<char*>(column_->element_in(whole.data(), index).data);
  }
  std::uint64_t poison() const { return poison_word(Poison::invalid, array_->type()); }

  Bytes copy_of_device() const {
    const auto* first = static_cast<const char*>(array_->downloaded().data);
    return {first, first + array_->bytes()};
  }

  // The error to inject: ten times the tolerance, but at most half of the largest result, so that a
  // tolerance as large as the results fails the audit.
  double error_at(long index) const {
    const Elements expected = verifier_->declared().expected_of(*column_);
    const double error = 10 * allowed_at(index);
    double largest = verifier_->declared().magnitudes[column_->index()].largest;
    if (const auto partner = column_->partner()) {
      largest = std::max(largest, verifier_->declared().magnitudes[*partner].largest);
    }
    for (long i = 0; i < expected.count && !is_floating(column_->type()); ++i) {
      largest = std::max(largest, std::abs(expected.at(i)));
    }
    return largest > 0 ? std::min(error, largest / 2) : error;
  }

  // Raises a value by `distance`, and at least to the next one of its type. Returns the change.
  static double shift(const Elements& one, double distance) {
    const double before = one.at(0);
    if (!is_floating(one.type)) {
      edit_typed(one,
                 [&]<typename T>(T* value) { *value += static_cast<T>(std::max(distance, 1.0)); });
    } else if (std::isinf(before)) {
      one.set(0, 0);
    } else {
      one.set(0, std::max(before + distance, value_above(one.type, before)));
    }
    return one.at(0) - before;
  }

  // An element that the call rightly leaves alone, as on a stencil's border, cannot be stale. In a
  // half type, some may by chance be changed by no more than a rounding.
  std::optional<long> last_changed(Bytes& fresh) {
    const Elements expected = verifier_->declared().expected_of(*column_);
    for (long i = array_->count; i-- > 0;) {
      const Elements before = column_->element_in(fresh.data(), i);
      if (std::memcmp(before.data, place_in(right_, i), before.bytes()) == 0) continue;
      if (!is_narrow_float(before.type)) return i;
      if (!(std::abs(before.at(0) - expected.at(i)) <= allowed_at(i))) return i;
    }
    return std::nullopt;
  }

  double allowed_at(long index) const {
    return largest_allowed_error(verifier_->arrays(), *verifier_->reference(), *column_, index);
  }

  void put_element(long index, const char* value) {
    char* place = place_in(right_, index);
    const Bytes before(place, place + column_->type().bytes);
    std::memcpy(place, value, before.size());
    array_->write(right_.data());
    std::ranges::copy(before, place);
  }

  void try_element(long index, const char* value, const std::string& how) {
    put_element(index, value);
    expect_caught(column_->name_at(index) + " " + how);
  }

  bool is_caught() const {
    return find_fault(verifier_->arrays(), *verifier_->reference(), verifier_->declared(),
                      Poison::invalid)
        .has_value();
  }

  void expect_caught(const std::string& spoiling) {
    ++spoilings_;
    if (is_caught()) return;
    throw std::runtime_error("audit: the check passed although " + spoiling +
                             "; tighten its tolerance, or give it values that the call changes");
  }

  Verifier* verifier_;
  const Column* column_;
  Array* array_;
  Bytes right_;
  long spoilings_ = 0;
};

}  // namespace

long audit_outputs(Verifier& verifier) {
  long spoilings = 0;
  for (const Column& column : verifier.arrays().columns()) {
    spoilings += ColumnAudit(verifier, column).run();
  }
  return spoilings;
}

}  // namespace paceline::detail
