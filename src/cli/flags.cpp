#include "cli/flags.hpp"

#include <CLI/CLI.hpp>

#include "model/error.hpp"

namespace paceline {

Flags::Flags(const std::string& name, const std::string& about, const std::string& example)
    : app_(std::make_unique<CLI::App>(about, name)) {
  app_->footer("Example: " + example);
  app_->get_formatter()->column_width(26);
  app_->allow_extras();
}

Flags::~Flags() = default;

CLI::Option* Flags::add(const std::string& names,
                        const std::function<void(const std::string&)>& take,
                        const std::string& help) {
  const Strings parts = split(names, ' ');
  const auto take_all = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  // One value at a time, so that an operand after the option stays an operand.
  return app_->add_option(parts.front(), take_all, help)
      ->option_text(parts.size() > 1 ? parts.back() : " ")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group(group_);
}

void Flags::each(const std::string& names, const std::function<void(const std::string&)>& take,
                 const std::string& help) {
  add(names, take, help);
}

void Flags::operands(const std::string& name, Strings& target, const std::string& help) {
  add(
      name, [&target](const std::string& value) { target.push_back(value); }, help)
      ->expected(0, CLI::detail::expected_max_vector_size)
      ->allow_extra_args(false);
}

void Flags::toggle(const std::string& names, bool& target, const std::string& help) {
  app_->add_flag(names, target, help)->group(group_);
}

void Flags::text(const std::string& names, std::string& target, const std::string& help) {
  each(names, [&target](const std::string& value) { target = value; }, help);
}

void Flags::choice(const std::string& names, std::string& target, const Strings& choices,
                   const std::string& help) {
  const auto take = [&target, choices,
                     option = split(names, ' ').front()](const std::string& value) {
    target = lower_case(value);
    if (std::ranges::count(choices, target) == 0)
      throw UserError("{} {}: it must be one of {}", option, value, join(choices));
  };
  each(names, take, help);
}

void Flags::optional_text(const std::string& names, std::optional<std::string>& target,
                          const std::string& help) {
  add(names, [&target](const std::string& value) { target = value; }, help)->expected(0, 1);
}

void Flags::list(const std::string& names, Strings& target, const std::string& help) {
  each(names, [&target](const std::string& value) { target.push_back(value); }, help);
}

void Flags::words(const std::string& names, std::string& target, const std::string& help) {
  each(
      names, [&target](const std::string& value) { target += (target.empty() ? "" : " ") + value; },
      help);
}

bool Flags::parse(const Strings& arguments) {
  try {
    app_->parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app_->help());
    return false;
  } catch (const CLI::ParseError& error) {
    throw UserError("{}; see `{} --help`", error.what(), app_->get_name());
  }
  if (app_->remaining().empty()) return true;

  const std::string unknown = app_->remaining().front();
  if (!unknown.starts_with('-'))
    throw UserError("`{}` takes no \"{}\"; see its --help", app_->get_name(), unknown);
  Strings known;
  for (const CLI::Option* option : std::as_const(*app_).get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
  }
  throw UserError("`{}` has no option {}; the nearest are {}", app_->get_name(), unknown,
                  join(nearest_names(unknown, known)));
}

}  // namespace paceline
