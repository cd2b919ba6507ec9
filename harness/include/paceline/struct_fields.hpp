// Finds the fields of a plain struct, by initialising one from values that convert to any number.
// Arrays and structs inside it then count as their own fields, as braces may be left out.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

#include "paceline/element_traits.hpp"

namespace paceline::detail {

struct ElementType;

template <typename T>
const ElementType& element_type();

// std::complex, without its slow header.
template <typename T>
concept Complex = requires(const T& value) {
  value.real();
  value.imag();
  requires std::is_floating_point_v<typename T::value_type>;
  requires sizeof(T) == 2 * sizeof(typename T::value_type);
};

inline constexpr std::size_t most_fields = 256;

enum class FieldKind { number, flag, enumeration };

// Notes a field's type, and fills `value` with bytes by which the field is found again.
class FieldFinder {
 public:
  virtual ~FieldFinder() = default;
  virtual void mark(const ElementType& type, FieldKind kind, void* value) = 0;
};

struct AnyNumber {
  template <typename Field>
    requires Scalar<Field> || Complex<Field> || std::is_enum_v<Field>
  operator Field() const {
    Field value{};
    if constexpr (std::is_enum_v<Field>) {
      finder->mark(element_type<std::underlying_type_t<Field>>(), FieldKind::enumeration, &value);
    } else {
      constexpr FieldKind kind = std::is_same_v<Field, bool> ? FieldKind::flag : FieldKind::number;
      finder->mark(element_type<Field>(), kind, &value);
    }
    return value;
  }

  FieldFinder* finder;
};

struct AnyField {
  template <typename Field>
  operator Field() const;
};

struct AnyUnion {
  template <typename Field>
    requires std::is_union_v<Field>
  operator Field() const;
};

template <std::size_t>
using NumberAt = AnyNumber;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

template <typename T, typename Last, std::size_t... Before>
constexpr bool takes_one_more(std::index_sequence<Before...> /*numbers*/) {
  return requires { T{NumberAt<Before>{}..., Last{}}; };
}

// The count stops at a union, of which only the first member would be found.
template <typename T, std::size_t Known = 0>
constexpr std::size_t count_fields() {
  if constexpr (Known < most_fields &&
                takes_one_more<T, AnyNumber>(std::make_index_sequence<Known>()) &&
                !takes_one_more<T, AnyUnion>(std::make_index_sequence<Known>())) {
    return count_fields<T, Known + 1>();
  } else {
    return Known;
  }
}

template <typename T, std::size_t... Index>
void mark_fields(void* place, FieldFinder& finder, std::index_sequence<Index...> /*fields*/) {
  new (place) T{NumberAt<Index>{&finder}...};
}

#pragma GCC diagnostic pop

template <typename T>
constexpr bool has_only_numbers() {
  constexpr std::size_t count = count_fields<T>();
  return count > 0 && !takes_one_more<T, AnyField>(std::make_index_sequence<count>());
}

template <typename T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> &&
                      std::is_trivially_copyable_v<T> && has_only_numbers<T>();

template <PlainStruct T>
void mark_fields(void* place, FieldFinder& finder) {
  mark_fields<T>(place, finder, std::make_index_sequence<count_fields<T>()>());
}

}  // namespace paceline::detail
