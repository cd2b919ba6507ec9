// Where an array's initial values come from: paceline's own draws, or the benchmark's generator.
#pragma once

#include <memory>

#include "arrays/draw.hpp"
#include "arrays/host_memory.hpp"
#include "arrays/snapshot.hpp"

namespace paceline::detail {

class InitialValues {
 public:
  explicit InitialValues(Random random) : random_(random) {}

  Random random() const { return random_; }
  bool is_generated() const { return declared_.data() != nullptr; }

  // A generator of the index alone has one draw, which can only be edited.
  bool has_other_draws() const { return !is_generated() || generator_ != nullptr; }

  // `generator` takes a draw's number and gives its values; it is null for a generator of the index
  // alone. `declared` are the values of draw 0.
  void use_generator(std::unique_ptr<Snapshot> generator, const Elements& declared, double seconds);

  // Has the generator make that draw. False if it cannot.
  bool fetch(const Elements& shape, const Draw& draw);

  void write(const Elements& target, const Draw& draw);

  // These pass a generator's values to a snapshot, which was forked before they were made.
  void send(const Elements& shape, const Draw& draw, SharedBuffer& shared);
  void receive(const Elements& target, const Draw& draw, SharedBuffer& shared);

  std::optional<Range> range;

 private:
  Random random_;
  std::unique_ptr<Snapshot> generator_;
  double generator_seconds_ = 0;
  HostMemory declared_;
  HostMemory fetched_;
  long fetched_number_ = 0;
};

}  // namespace paceline::detail
