// How a struct names its fields for files, once for the reader and all the writers:
//
//   static void list_fields(auto& field) {
//     field.required("name", &Metric::name);
//     field.optional("samples", &Metric::samples);
//   }
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

namespace paceline {

enum class Presence {
  required,   // a file must have it
  optional,   // exported files always have it; the store leaves it out while it has its default
  sparse,     // written only where it differs from its default; a number, where it is above zero
  transient,  // as sparse between paceline's processes, and never in a file
};

// What `list_fields` is called with.
template <typename Object, typename Visit>
struct FieldVisitor {
  Object* object;
  const Visit* visit;

  void required(const char* key, auto member) { take(key, member, Presence::required); }
  void optional(const char* key, auto member) { take(key, member, Presence::optional); }
  void sparse(const char* key, auto member) { take(key, member, Presence::sparse); }
  void transient(const char* key, auto member) { take(key, member, Presence::transient); }

  // The member's own fields stand beside the others.
  void flattened(auto member) { for_each_field(object->*member, *visit); }

  template <typename T, typename Struct>
  void take(const char* key, T Struct::* member, Presence presence) {
    static const Struct defaults;
    const T& value = object->*member;
    bool is_set = presence == Presence::required;
    if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::int64_t>) {
      is_set |= presence == Presence::sparse ? value > 0 : value != defaults.*member;
    } else if constexpr (std::is_scalar_v<T> || std::is_same_v<T, std::string>) {
      is_set |= value != defaults.*member;
    } else if constexpr (requires { value.has_value(); }) {
      is_set |= value.has_value();
    } else if constexpr (requires { value.empty(); }) {
      is_set |= !value.empty();
    }
    (*visit)(key, object->*member, presence, is_set);
  }
};

// Calls visit(key, member, presence, is_set) in the list's order. A required field counts as set.
template <typename Object, typename Visit>
void for_each_field(Object& object, const Visit& visit) {
  FieldVisitor<Object, Visit> visitor{&object, &visit};
  Object::list_fields(visitor);
}

template <typename T>
concept HasFields = requires(FieldVisitor<T, int> visitor) { T::list_fields(visitor); };

}  // namespace paceline
