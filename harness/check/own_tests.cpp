#include "check/own_tests.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "arrays/words.hpp"
#include "core/case_errors.hpp"

namespace paceline::detail {
namespace {

using Values = std::vector<const void*>;

Values results_in(const std::vector<Array*>& arrays) {
  Values values;
  for (Array* array : arrays) values.push_back(array->downloaded().data);
  return values;
}

// NaN or an infinity, which a test that takes the largest error could drop. Poison is left to the
// test: a result may rightly fill only a part of its array, and other calls have other poison.
std::optional<std::string> written_non_finite(Array& array, void* whole, Poison poison) {
  const std::uint64_t word = poison_word(poison, array.type());
  for (const Column& column : columns_of(array)) {
    if (!is_floating(column.type())) continue;
    const Elements values = column.values_in(whole);
    for (long i = 0; i < values.count; ++i) {
      if (std::isfinite(values.at(i))) continue;
      const bool is_poison = std::memcmp(values.place(i), &word, values.type.bytes) == 0;
      if (!is_poison || array.role() != Role::output)
        return column.name_at(i) + " is " + values.text_at(i);
    }
  }
  return std::nullopt;
}

// The result, with what a call finds in place of the first element that differs from that.
HostMemory without_first_change(Array& array) {
  HostMemory before(array.bytes());
  fill_bytes(before.data(), array.bytes(), poison_word(Poison::high, array.type()));
  const auto* old =
      static_cast<const char*>(array.role() == Role::in_out ? array.initial : before.data());
  const auto* right = static_cast<const char*>(array.downloaded().data);
  const std::size_t size = array.type().bytes;
  const std::size_t first =
      (std::mismatch(right, right + array.bytes(), old).first - right) / size * size;
  HostMemory spoiled(array.bytes());
  std::memcpy(spoiled.data(), right, array.bytes());
  if (first < array.bytes())
    std::memcpy(static_cast<char*>(spoiled.data()) + first, old + first, size);
  return spoiled;
}

}  // namespace

std::string OwnTests::Entry::name() const {
  return arrays.empty() ? "the benchmark's own test" : "the test of " + names_of(arrays);
}

std::string OwnTests::Entry::fault_on(const Values& values) const {
  std::vector<long> counts;
  counts.reserve(arrays.size());
  for (const Array* array : arrays) counts.push_back(array->count);
  try {
    return test->fault(values.data(), counts.data());
  } catch (const std::exception& error) {
    return std::string("it threw: ") + error.what();
  }
}

// In a copy of the process: a test need not survive results that no kernel would give.
bool OwnTests::Entry::passes_safely(const Values& values) const {
  constexpr double longest_seconds = 1;
  const auto job = [&](SharedBuffer& shared) { shared.put(fault_on(values).empty()); };
  Snapshot snapshot(job);
  return snapshot.run(longest_seconds) && !snapshot.shared().is_empty() &&
         snapshot.shared().take<bool>();
}

void OwnTests::add(std::vector<Array*> arrays, std::unique_ptr<OwnTest> test) {
  tests_.push_back({std::move(arrays), std::move(test)});
}

bool OwnTests::sees_other_results() const {
  return std::ranges::any_of(tests_, [](const Entry& entry) { return entry.arrays.empty(); });
}

std::optional<std::string> OwnTests::fault(Poison poison) const {
  for (const Entry& entry : tests_) {
    Values results;
    for (Array* array : entry.arrays) {
      void* const whole = array->downloaded().data;
      if (auto text = written_non_finite(*array, whole, poison)) return text;
      results.push_back(whole);
    }
    const std::string reason = entry.fault_on(results);
    if (!reason.empty()) return entry.name() + " fails: " + reason;
  }
  return std::nullopt;
}

void OwnTests::require_failure_before_calls() const {
  for (const Entry& entry : tests_) {
    if (!entry.arrays.empty() || !entry.passes_safely({})) continue;
    throw WrongAnswer("the check cannot fail: " + entry.name() +
                      " passes before the first call; let only c.run make its result");
  }
}

long OwnTests::require_that_spoiled_results_fail(bool is_audit) const {
  long refused = 0;
  for (const Entry& entry : tests_) {
    const Values right = results_in(entry.arrays);
    for (std::size_t index = 0; index < right.size(); ++index) {
      Array& array = *entry.arrays[index];
      const auto require_failure = [&](const void* spoiled, const std::string& how) {
        if (std::memcmp(spoiled, right[index], array.bytes()) == 0) return;
        Values values = right;
        values[index] = spoiled;
        ++refused;
        if (!entry.passes_safely(values)) return;
        throw WrongAnswer("the check cannot fail: " + entry.name() + " passes where " +
                          array.name() + " " + how + "; make it stricter");
      };
      const HostMemory zeros(array.bytes());
      require_failure(zeros.data(), "holds only zeros");
      if (array.role() == Role::in_out) require_failure(array.initial, "keeps its initial values");
      if (is_audit) require_failure(without_first_change(array).data(), "has a stale element");
    }
  }
  return refused;
}

}  // namespace paceline::detail
