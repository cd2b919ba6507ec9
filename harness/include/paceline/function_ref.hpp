// A callable that is borrowed for the length of one call. It spares benchmarks <functional>.
#pragma once

#include <type_traits>

namespace paceline::detail {

template <typename... Args>
class FunctionRef {
 public:
  template <typename Function>
    requires(!std::is_same_v<Function, FunctionRef>)
  FunctionRef(const Function& function)
      : function_(&function), call_([](const void* erased, Args... args) {
          (*static_cast<const Function*>(erased))(args...);
        }) {}

  void operator()(Args... args) const { call_(function_, args...); }

 private:
  const void* function_;
  void (*call_)(const void*, Args...);
};

}  // namespace paceline::detail
