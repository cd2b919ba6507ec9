// The kinds of option that commands have, over CLI11. Only flags.cpp pays for compiling that.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "model/text.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace paceline {

// `names` is as CLI11 takes them, with what the value is after a blank: "-b,--backend LIST".
class Flags {
 public:
  Flags(const std::string& name, const std::string& about, const std::string& example);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  ~Flags();

  // The heading in --help of the options that follow.
  void group(const std::string& heading) { group_ = heading; }

  void operands(const std::string& name, Strings& target, const std::string& help);
  void toggle(const std::string& names, bool& target, const std::string& help);
  void text(const std::string& names, std::string& target, const std::string& help);
  void choice(const std::string& names, std::string& target, const Strings& choices,
              const std::string& help);
  void optional_text(const std::string& names, std::optional<std::string>& target,
                     const std::string& help);

  void action(const std::string& names, const std::function<void()>& act, const std::string& help);

  // It may be repeated, and keeps each value.
  void list(const std::string& names, Strings& target, const std::string& help);

  // `take` gets each value, and throws UserError for a bad one.
  void each(const std::string& names, const std::function<void(const std::string&)>& take,
            const std::string& help);

  // It is called at the end of `parse`, with what was typed.
  struct Typed {
    std::string option;  // its long name; empty for an operand
    std::string value;
  };
  void after_parsing(std::function<void(const std::vector<Typed>&)> check);

  // False if it printed the help instead. Throws UserError.
  bool parse(const Strings& arguments);

 private:
  CLI::Option* add(const std::string& names, const std::function<void(const std::string&)>& take,
                   const std::string& help);
  std::vector<Typed> typed() const;
  std::string full_help() const;
  std::string brief_help() const;  // fits a screen
  [[noreturn]] void refuse_option(const std::string& unknown) const;

  std::unique_ptr<CLI::App> app_;
  std::vector<std::function<void(const std::vector<Typed>&)>> checks_;
  Strings* operands_ = nullptr;
  std::string group_ = "Options";
};

}  // namespace paceline
