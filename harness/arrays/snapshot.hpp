// A copy of the process as it is now, which can run one job later, any number of times.
//
// A benchmark's reference and generators are good only while the call that declares them lasts, and
// were written to run once. In a snapshot they find their variables as they were, and what they
// change, or a crash or an endless loop on strange inputs, stays there.
#pragma once

#include <sys/types.h>

#include <cstddef>

#include "paceline/function_ref.hpp"

namespace paceline::detail {

// Carries the job's input one way, and then its result the other.
class Mailbox {
 public:
  Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  void clear();
  void rewind() { place_ = 0; }
  bool is_empty() const;
  void write(const void* data, std::size_t bytes);
  void read(void* data, std::size_t bytes);

  template <typename T>
  void put(const T& value) {
    write(&value, sizeof value);
  }
  template <typename T>
  T take() {
    T value{};
    read(&value, sizeof value);
    return value;
  }

 private:
  int file_;
  off_t place_ = 0;
};

class Snapshot {
 public:
  // The job reads its mailbox, clears it, and writes its result.
  explicit Snapshot(FunctionRef<Mailbox&> job);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  Mailbox& mailbox() { return mailbox_; }

  // False if the job throws or crashes, or takes far longer than it should.
  bool run(double usual_seconds);

 private:
  Mailbox mailbox_;
  int link_ = -1;
  pid_t keeper_ = -1;  // it only forks, and so stays as it was
};

}  // namespace paceline::detail
