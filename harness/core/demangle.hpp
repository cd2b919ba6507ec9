#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace paceline::detail {

// A symbol's or a type's name as it is written in C++, or unchanged if it is not a mangled one.
inline std::string demangled(const char* name) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name, nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace paceline::detail
