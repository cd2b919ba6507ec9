#include "arrays/record.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <deque>
#include <stdexcept>

#include "arrays/host_memory.hpp"
#include "core/demangle.hpp"

namespace paceline::detail {
namespace {

const ElementType& add_record_type(Record fields, const char* opencl_name, std::size_t bytes) {
  static std::deque<Record> records;
  static std::deque<ElementType> types;
  Record& record = records.emplace_back(std::move(fields));
  const auto coarseness = [](const Field& field) { return epsilon_of(*field.type); };
  const ElementType& scalar = *std::ranges::max(record.fields, {}, coarseness).type;
  record.scalar = &scalar;
  const bool is_signed =
      std::ranges::any_of(record.fields, [](const Field& field) { return field.type->is_signed; });
  return types.emplace_back(
      ElementType{record.name.c_str(), opencl_name ? opencl_name : record.name.c_str(), bytes,
                  is_signed, scalar.format, scalar.accumulator, nullptr, nullptr, &record});
}

const ElementType& add_complex_type(const ElementType& part, const char* name, const char* opencl) {
  return add_record_type(
      {.name = name, .fields = {{&part}, {&part, part.bytes}}, .is_complex = true}, opencl,
      2 * part.bytes);
}

// One word without namespaces, since it is a value of the parameter `type`: Vec_float_3.
std::string plain_name(const std::type_info& type) {
  std::string name;
  std::string word;
  std::string whole = demangled(type.name()) + " ";
  const std::string_view anonymous = "(anonymous namespace)";
  for (auto at = whole.find(anonymous); at != std::string::npos; at = whole.find(anonymous)) {
    whole.erase(at, anonymous.size());
  }
  for (const char letter : whole) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
      word += letter;
    } else if (!word.empty()) {
      if (letter != ':') name += (name.empty() ? "" : "_") + word;
      word.clear();
    }
  }
  return name;
}

// Each field is filled with a byte of its own, which its neighbours do not have.
class FieldMarks : public FieldFinder {
 public:
  void mark(const ElementType& type, FieldKind kind, void* value) override {
    for (const Field& part : fields_of(type)) {
      fields_.push_back({part.type, 0, kind});
      std::memset(static_cast<char*>(value) + part.offset, byte_of(fields_.size() - 1),
                  part.type->bytes);
    }
  }

  std::vector<Field> find_in(std::string_view marked, const std::string& name) {
    std::size_t end = 0;
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      Field& field = fields_[index];
      field.offset = marked.find(std::string(field.type->bytes, byte_of(index)), end);
      if (field.offset == std::string_view::npos) {
        throw std::runtime_error("an array cannot hold " + name + ", which has bit-fields");
      }
      end = field.offset + field.type->bytes;
    }
    return fields_;
  }

 private:
  char byte_of(std::size_t index) const {
    return static_cast<char>(fields_[index].kind == FieldKind::flag ? 1 : 2 + index % 100);
  }

  std::vector<Field> fields_;
};

// With the size as a constant, each copy is one move.
template <std::size_t Bytes>
void copy_each(long count, char* to, std::size_t to_step, const char* from, std::size_t from_step) {
  for (long i = 0; i < count; ++i) std::memcpy(to + i * to_step, from + i * from_step, Bytes);
}

auto copier_for(const Field& field) {
  if (field.type->bytes <= 2) return field.type->bytes == 1 ? copy_each<1> : copy_each<2>;
  return field.type->bytes == 4 ? copy_each<4> : copy_each<8>;
}

}  // namespace

const ElementType& complex_type(const ElementType& part) {
  static const ElementType& single = add_complex_type(element_type<float>(), "c64", "float2");
  static const ElementType& twice = add_complex_type(element_type<double>(), "c128", "double2");
  return is_f32(part) ? single : twice;
}

const ElementType& struct_type(const std::type_info& type, std::size_t bytes,
                               void (*mark)(void* place, FieldFinder& finder)) {
  const HostMemory room(bytes);
  FieldMarks marks;
  mark(room.data(), marks);
  const std::string name = plain_name(type);
  const std::string_view marked(static_cast<const char*>(room.data()), bytes);
  return add_record_type({.name = name, .fields = marks.find_in(marked, name)}, nullptr, bytes);
}

std::vector<Field> fields_of(const ElementType& type) {
  return type.record ? type.record->fields : std::vector<Field>{{&type}};
}

void gather(const Elements& records, const Field& field, void* values) {
  copier_for(field)(records.count, static_cast<char*>(values), field.type->bytes,
                    static_cast<const char*>(records.data) + field.offset, records.type.bytes);
}

void edit_fields(const Elements& records, FunctionRef<const Elements&, long> edit) {
  if (records.type.record == nullptr) {
    edit(records, 0);
    return;
  }
  const HostMemory room(records.count * sizeof(double));
  auto* values = static_cast<char*>(room.data());
  long number = 0;
  for (const Field& field : records.type.record->fields) {
    gather(records, field, values);
    edit({*field.type, values, records.count}, number++);
    for (long i = 0; field.kind == FieldKind::flag && i < records.count; ++i) values[i] &= 1;
    copier_for(field)(records.count, static_cast<char*>(records.data) + field.offset,
                      records.type.bytes, values, field.type->bytes);
  }
}

}  // namespace paceline::detail
