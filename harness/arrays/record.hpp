// The fields of an element that is a complex number or a struct. The harness draws and checks such
// an array field by field.
#pragma once

#include <string>
#include <vector>

#include "arrays/elements.hpp"
#include "paceline/function_ref.hpp"

namespace paceline::detail {

struct Field {
  const ElementType* type;  // a scalar one
  std::size_t offset = 0;
  FieldKind kind = FieldKind::number;
};

struct Record {
  std::string name;
  std::vector<Field> fields;
  const ElementType* scalar = nullptr;  // the coarsest floating-point field's, or else the first's
  bool is_complex = false;
};

// A scalar type is its own only field.
std::vector<Field> fields_of(const ElementType& type);

inline const ElementType& scalar_of(const ElementType& type) {
  return type.record ? *type.record->scalar : type;
}

// Copies one field of each element to consecutive places.
void gather(const Elements& records, const Field& field, void* values);

// Has `edit` change each field as an array of its own. It gets the field's number too.
void edit_fields(const Elements& records, FunctionRef<const Elements&, long> edit);

}  // namespace paceline::detail
