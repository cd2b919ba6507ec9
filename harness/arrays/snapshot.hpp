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

// A file in memory that carries a job's input to the snapshot, and then its result back.
class SharedBuffer {
 public:
  SharedBuffer();
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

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
  // The job reads its input from the buffer, clears it, and writes its result.
  explicit Snapshot(FunctionRef<SharedBuffer&> job);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  SharedBuffer& shared() { return shared_; }

  // False if the job throws or crashes, or takes far longer than it should.
  bool run(double usual_seconds);

 private:
  SharedBuffer shared_;
  int link_ = -1;
  pid_t fork_server_ = -1;  // it forks a process for each run, and so never changes
};

}  // namespace paceline::detail
