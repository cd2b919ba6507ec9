// Futhark's back ends, and what each needs.
#pragma once

#include <span>
#include <string>

namespace paceline {

struct FutharkBackend {
  const char* name;
  bool is_default = false;  // tried when -b names none
  bool has_threads = false;
  bool has_device = false;
  const char* tool = nullptr;           // a compiler that it calls besides C's
  bool (*may_have_device)() = nullptr;  // a quick look, to spare a compilation
};

std::span<const FutharkBackend> futhark_backends();
const FutharkBackend* find_futhark_backend(const std::string& name);

}  // namespace paceline
