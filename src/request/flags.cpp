#include "request/flags.hpp"

#include <CLI/CLI.hpp>

#include "model/error.hpp"

namespace paceline {
namespace {

constexpr std::size_t screen_lines = 24;
constexpr std::size_t screen_columns = 100;

// For each group, only its options' names.
std::string brief_options(const CLI::App& app) {
  constexpr std::size_t indent = 11;
  Strings lines;
  for (const std::string& group : app.get_groups()) {
    lines.push_back(fmt::format("{:<{}}", group + ":", indent - 1));
    for (const CLI::Option* option : app.get_options()) {
      if (option->get_group() != group || option->get_name().starts_with("--help")) continue;
      const std::string names = option->get_name(false, true) + " " + option->get_option_text();
      const std::string word = " " + std::string(trim(names)) + " ";
      if (lines.back().size() + word.size() > screen_columns) lines.emplace_back(indent - 1, ' ');
      lines.back() += word;
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n") + "\n";
}

class HelpFormatter : public CLI::Formatter {
 public:
  explicit HelpFormatter(std::string operands) : operands_(std::move(operands)) {
    column_width(26);
  }

  std::string make_usage(const CLI::App* /*app*/, std::string name) const override {
    return std::string(trim(fmt::format("Usage: {} [OPTIONS] {}", name, operands_))) + "\n";
  }

 private:
  std::string operands_;
};

}  // namespace

Flags::Flags(const std::string& name, const std::string& about, const std::string& example)
    : app_(std::make_unique<CLI::App>(about, name)) {
  app_->footer("Example: " + example);
  app_->formatter(std::make_shared<HelpFormatter>(""));
  app_->allow_extras();
  app_->set_help_all_flag("--help-all", "the same, with what each option means");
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

// They are what CLI11 leaves over. As a list of its own, it would take `[ -f x ]` apart.
void Flags::operands(const std::string& name, Strings& target, const std::string& help) {
  operands_ = &target;
  const std::string usage = fmt::format("[{0}...]\n\n{0}: {1}", name, help);
  app_->formatter(std::make_shared<HelpFormatter>(usage));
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

void Flags::action(const std::string& names, const std::function<void()>& act,
                   const std::string& help) {
  app_->add_flag_callback(names, act, help)->group(group_);
}

bool Flags::parse(const Strings& arguments) {
  try {
    app_->parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", brief_help());
    return false;
  } catch (const CLI::CallForAllHelp&) {
    fmt::print("{}", full_help());
    return false;
  } catch (const CLI::ParseError& error) {
    throw UserError("{}; see `{} --help`", error.what(), app_->get_name());
  }
  for (const std::string& word : app_->remaining()) {
    if (word.starts_with('-')) refuse_option(word);
    if (operands_ == nullptr)
      throw UserError("`{}` takes no \"{}\"; see its --help", app_->get_name(), word);
    operands_->push_back(word);
  }
  for (const auto& check : checks_) check(typed());
  return true;
}

void Flags::after_parsing(std::function<void(const std::vector<Typed>&)> check) {
  checks_.push_back(std::move(check));
}

std::vector<Flags::Typed> Flags::typed() const {
  std::vector<Typed> all;
  for (const CLI::Option* option : std::as_const(*app_).get_options()) {
    for (const std::string& value : option->results()) all.push_back({option->get_name(), value});
  }
  for (const std::string& word : app_->remaining()) all.push_back({"", word});
  return all;
}

std::string Flags::full_help() const {
  return replace_all(app_->help(), "\n\n\n", "\n\n");
}

std::string Flags::brief_help() const {
  std::string full = full_help();
  if (split(trim(full), '\n').size() <= screen_lines) return full;
  const std::string head = replace_all(full.substr(0, full.find("\nOptions:")), "\n\n", "\n");
  return fmt::format("{}\n{}\n{}\n--help-all says what each option means.\n", head,
                     brief_options(*app_), app_->get_footer());
}

void Flags::refuse_option(const std::string& unknown) const {
  Strings known;
  for (const CLI::Option* option : std::as_const(*app_).get_options()) {
    if (option->nonpositional()) known.push_back(option->get_name());
  }
  throw UserError("`{}` has no option {}; the nearest are {}", app_->get_name(), unknown,
                  join(nearest_names(unknown, known)));
}

}  // namespace paceline
