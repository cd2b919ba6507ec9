// What is compared with the reference: a checked array of numbers, or one field of a checked array
// of complex numbers or structs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arrays/array.hpp"
#include "arrays/record.hpp"

namespace paceline::detail {

class Column {
 public:
  Column(Array& array, std::size_t index, std::size_t field_number)
      : array_(&array),
        index_(index),
        field_number_(field_number),
        field_(fields_of(array.type()).at(field_number)) {}

  Array& array() const { return *array_; }
  std::size_t index() const { return index_; }  // among the case's columns
  std::size_t field_number() const { return field_number_; }
  const ElementType& type() const { return *field_.type; }
  long count() const { return array_->count; }

  std::string name() const { return array_->name() + suffix(); }  // "z.re"
  std::string name_at(long element) const {                       // "z[3].re"
    return array_->name() + "[" + std::to_string(element) + "]" + suffix();
  }

  // The index of the column with the other part of a complex number.
  std::optional<std::size_t> partner() const {
    if (!is_complex()) return std::nullopt;
    return field_number_ == 0 ? index_ + 1 : index_ - 1;
  }

  // One element, in a copy of the whole array.
  Elements element_in(void* whole, long element) const {
    return {type(), static_cast<char*>(array_->elements(whole).place(element)) + field_.offset, 1};
  }

  // All of them. The values last until the next call.
  Elements values_in(void* whole) const {
    if (array_->type().record == nullptr) return array_->elements(whole);
    if (gathered_.data() == nullptr) gathered_ = HostMemory(count() * type().bytes);
    gather(array_->elements(whole), field_, gathered_.data());
    return {type(), gathered_.data(), count()};
  }
  Elements downloaded() const { return values_in(array_->downloaded().data); }

 private:
  bool is_complex() const {
    return array_->type().record != nullptr && array_->type().record->is_complex;
  }

  std::string suffix() const {
    if (array_->type().record == nullptr) return "";
    if (is_complex()) return field_number_ == 0 ? ".re" : ".im";
    return ".field" + std::to_string(field_number_ + 1);
  }

  Array* array_;
  std::size_t index_;
  std::size_t field_number_;
  Field field_;
  mutable HostMemory gathered_;
};

// An array's columns, numbered from `first_index`.
inline std::vector<Column> columns_of(Array& array, std::size_t first_index = 0) {
  std::vector<Column> columns;
  for (std::size_t field = 0; field < fields_of(array.type()).size(); ++field)
    columns.emplace_back(array, first_index + field, field);
  return columns;
}

}  // namespace paceline::detail
