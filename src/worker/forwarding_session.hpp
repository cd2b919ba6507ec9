// A session that wraps another. A derived class opens and samples, and the rest is passed on.
#pragma once

#include "drivers/session.hpp"

namespace paceline {

class ForwardingSession : public Session {
 public:
  explicit ForwardingSession(std::unique_ptr<Session> session) : session_(std::move(session)) {}

  void check_more_calls(double seconds) override { session_->check_more_calls(seconds); }
  void close() override { session_->close(); }
  void rest() override { session_->rest(); }
  std::string take_output() override { return session_->take_output(); }
  const CaseFacts& facts() const override { return session_->facts(); }

 protected:
  std::unique_ptr<Session> session_;
};

}  // namespace paceline
