// A vendor's library, loaded at run time so that programs start where it is missing.
#pragma once

#include <dlfcn.h>

#include <initializer_list>

namespace paceline::detail {

// It stays loaded: drivers keep threads running in it.
class Library {
 public:
  Library() = default;
  Library(std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (handle_ == nullptr) handle_ = dlopen(name, RTLD_NOW);
    }
  }

  bool is_loaded() const { return handle_ != nullptr; }

  // Null if the library or the function is missing.
  template <typename Function>
  Function* function(const char* name) const {
    return is_loaded() ? reinterpret_cast<Function*>(dlsym(handle_, name)) : nullptr;
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace paceline::detail
