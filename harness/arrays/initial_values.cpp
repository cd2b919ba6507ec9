#include "arrays/initial_values.hpp"

#include <cstring>
#include <stdexcept>

namespace paceline::detail {

void InitialValues::use_generator(std::unique_ptr<Snapshot> generator, const Elements& declared,
                                  double seconds) {
  generator_ = std::move(generator);
  generator_seconds_ = seconds;
  declared_ = HostMemory(declared.bytes());
  std::memcpy(declared_.data(), declared.data, declared.bytes());
}

bool InitialValues::fetch(const Elements& shape, const Draw& draw) {
  if (!generator_ || draw.number == 0 || draw.number == fetched_number_) return true;
  SharedBuffer& shared = generator_->shared();
  shared.clear();
  shared.put(draw.number);
  if (!generator_->run(generator_seconds_)) return false;
  if (fetched_.data() == nullptr) fetched_ = HostMemory(shape.bytes());
  shared.read(fetched_.data(), shape.bytes());
  shared.clear();
  fetched_number_ = draw.number;
  return true;
}

void InitialValues::write(const Elements& target, const Draw& draw) {
  if (!is_generated() || draw.style == Style::huge) {
    draw_values(target, random_, draw, range);
    return;
  }
  if (!fetch(target, draw)) throw std::runtime_error("a generator fails with another seed");
  std::memcpy(target.data, (draw.number == 0 ? declared_ : fetched_).data(), target.bytes());
  edit_within_bounds(target, random_, draw);
}

void InitialValues::send(const Elements& shape, const Draw& draw, SharedBuffer& shared) {
  if (is_generated() && draw.number != 0) shared.write(fetched_.data(), shape.bytes());
}

void InitialValues::receive(const Elements& target, const Draw& draw, SharedBuffer& shared) {
  if (is_generated() && draw.number != 0) {
    shared.read(target.data, target.bytes());
  } else {
    write(target, draw);
  }
}

}  // namespace paceline::detail
