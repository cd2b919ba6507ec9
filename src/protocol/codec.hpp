// What passes between paceline and paceline-worker: a plan in, a stream of events out, each one
// line of JSON.
#pragma once

#include <functional>
#include <string>

#include "protocol/events.hpp"
#include "protocol/plan.hpp"

namespace paceline {

std::string plan_to_line(const Plan& plan);
Plan plan_from_line(const std::string& line);

std::string query_to_line(const Query& query);
Query query_from_line(const std::string& line);

// Turns what it hears into lines.
class EventWriter : public Listener {
 public:
  explicit EventWriter(std::function<void(const std::string&)> write) : write_(std::move(write)) {}

  void on_agenda(const Agenda& agenda) override;
  void on_machine(const Machine& machine) override;
  void on_start(std::size_t index) override;
  void on_result(std::size_t index, const Result& result) override;
  void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override;
  void on_warning(const std::string& text) override;
  void on_note(const std::string& text) override;
  void on_answer(const std::string& text) override;
  void on_used_code(const Settings& identities) override;

  // The reader throws it again: as a UserError if it is one.
  void write_error(const std::exception& error);

 private:
  std::function<void(const std::string&)> write_;
};

struct EventError {
  std::string text;
  bool is_bad_input = false;
};

// If the line is one that `write_error` wrote.
std::optional<EventError> error_in_event(const std::string& line);

// Tells the listener what the line says.
void read_event(const std::string& line, Listener& listener);

}  // namespace paceline
