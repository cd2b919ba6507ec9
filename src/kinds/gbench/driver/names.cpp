#include "kinds/gbench/driver/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "drivers/program_call.hpp"
#include "model/error.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

// It cannot be in a line of the list.
constexpr char before_occurrence = '\n';

// POSIX extended syntax, in which escaping any other character is an error.
std::string escaped_for_gbench(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view(".[\\()*+?{|^$").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// For sorted, distinct names that agree up to `from`. What they have in common is written once,
// since the library would try plain alternatives one by one, on every name that it has.
std::string gbench_alternatives(std::span<const std::string> names, std::size_t from) {
  const std::string& first = names.front();
  const auto common =
      static_cast<std::size_t>(std::ranges::mismatch(first, names.back()).in1 - first.begin());
  std::string expression = escaped_for_gbench(first.substr(from, common - from));
  if (names.size() == 1) return expression;

  const bool may_end_here = first.size() == common;
  Strings branches;
  for (names = names.subspan(may_end_here ? 1 : 0); !names.empty();) {
    const auto differs = [&](const std::string& name) { return name[common] != names[0][common]; };
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if(names, differs) - names.begin());
    branches.push_back(gbench_alternatives(names.first(count), common));
    names = names.subspan(count);
  }
  return fmt::format("{}({}){}", expression, join(branches, "|"), may_end_here ? "?" : "");
}

Strings listed_lines(const Command& command, double timeout) {
  Strings lines;
  std::string output;
  const auto keep = [&](const std::string& line) {
    if (lines.size() > 1'000'000) throw UserError("{} lists over a million cases", command.argv[0]);
    if (!line.empty()) lines.push_back(line);
  };
  call_program(command.with({"--benchmark_list_tests=true"}),
               {.link = Link::stdout_only, .timeout = timeout, .on_line = keep}, output);
  return lines;
}

Strings with_duplicates_numbered(Strings names) {
  struct Uses {
    int all = 0;
    int so_far = 0;
  };
  std::unordered_map<std::string, Uses> uses;
  for (const std::string& name : names) ++uses[name].all;
  for (std::string& name : names) {
    Uses& own = uses[name];
    if (own.all > 1) name += fmt::format("{}{}", before_occurrence, ++own.so_far);
  }
  return names;
}

}  // namespace

GbenchName GbenchName::of(const std::string& own_name) {
  const std::size_t mark = own_name.find(before_occurrence);
  if (mark == std::string::npos) return {own_name};
  return {own_name.substr(0, mark), std::stoll(own_name.substr(mark + 1))};
}

Strings list_gbench_cases(const Command& command, double timeout) {
  // What the program prints even when nothing matches is its own talk, and no name.
  const Strings lines = listed_lines(command.with({"--benchmark_filter=^$"}), timeout);
  const std::set<std::string> talk(lines.begin(), lines.end());
  // Without a filter, the library copies its whole list for each benchmark that it adds to it.
  // A filter of the user's wins over this one.
  Command listing = command;
  listing.environment.try_emplace("BENCHMARK_FILTER", variable_or("BENCHMARK_FILTER", "^."));
  Strings names = listed_lines(listing, timeout);
  std::erase_if(names, [&](const std::string& name) { return talk.contains(name); });
  return with_duplicates_numbered(std::move(names));
}

std::string gbench_filter_for(Strings names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return "^" + (names.empty() ? "" : gbench_alternatives(names, 0)) + "$";
}

}  // namespace paceline
