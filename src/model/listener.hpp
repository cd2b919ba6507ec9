// Hears what measuring finds, as it goes. An index is that of a plan's task or pair.
#pragma once

#include <string>

#include "model/comparison.hpp"

namespace paceline {

class Listener {
 public:
  virtual ~Listener() = default;

  virtual void on_machine(const Machine& /*machine*/) {}
  virtual void on_start(std::size_t /*index*/) {}
  virtual void on_result(std::size_t /*index*/, const Result& /*result*/) {}
  virtual void on_verdict(std::size_t /*index*/, const CaseVerdict& /*verdict*/, bool /*final*/) {}
  virtual void on_warning(const std::string& /*text*/) {}

  // A moment has passed without news.
  virtual void on_wait() {}
};

}  // namespace paceline
