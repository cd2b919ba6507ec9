// What a history says about commits: links to them, and the command that searches a range.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "model/error.hpp"
#include "model/text.hpp"
#include "output/exports/history_report.hpp"

namespace paceline {
namespace {

bool has_range(const HistoryStep& step) {
  const std::string good = commit_of(step.before->about);
  const std::string bad = commit_of(step.after->about);
  return !good.empty() && !bad.empty() && !good.starts_with(bad) && !bad.starts_with(good);
}

std::string web_page(const Provenance& about, const std::string& path) {
  const std::string& address = about.repository;
  return address.starts_with("https://") || address.starts_with("http://") ? address + path : "";
}

// What followed `paceline run`. Empty for any other command, as that of an imported run.
Strings run_arguments(const Provenance& about) {
  Strings words;
  try {
    words = shell_words(about.command_line);
  } catch (const UserError&) {
    return {};
  }
  if (words.empty() || std::filesystem::path(words[0]).filename() != "paceline") return {};
  const auto run = std::ranges::find(words, "run");
  if (run - words.begin() > 3) return {};  // only --workdir may come before it
  return {std::min(run + 1, words.end()), words.end()};
}

// Less the options that `bisect` lacks, or that say where results go and which cases they are of.
Strings for_bisecting(const Strings& arguments) {
  static const std::set<std::string> with_value{
      "-o",    "--output",  "--format", "--save",       "--compare", "--fail-on",
      "--rev", "--workdir", "--budget", "--filter",     "--exclude", "--plot",
      "--x",   "--series",  "--title",  "--relative-to"};
  static const std::set<std::string> alone{"--once",   "--audit",  "--sanitize", "--no-rebuild",
                                           "--resume", "--detach", "--details"};
  Strings kept;
  const auto dashes = std::ranges::find(arguments, "--");
  for (auto word = arguments.begin(); word != dashes; ++word) {
    const std::string name = word->substr(0, word->starts_with("--") ? word->find('=') : 2);
    if (with_value.contains(*word) && word + 1 != dashes) ++word;
    if (!with_value.contains(name) && !alone.contains(name)) kept.push_back(*word);
  }
  kept.insert(kept.end(), dashes, arguments.end());
  return kept;
}

// A manifest puts its own names before those of an imported run.
std::string pattern_ending_in(const std::string& row) {
  std::string pattern = "(^|/)";
  for (const char letter : row) {
    if (std::string_view(R"(\^$.|?*+()[]{})").find(letter) != std::string_view::npos)
      pattern += '\\';
    pattern += letter;
  }
  return pattern + "$";
}

}  // namespace

std::string commit_of(const Provenance& about) {
  const std::string& revision = about.revision;
  const std::string hash = revision.substr(0, revision.find("-dirty"));
  const bool is_hash =
      hash.size() >= 4 && hash.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? hash : "";
}

std::string commit_link(const Provenance& about) {
  const std::string commit = commit_of(about);
  return commit.empty() ? "" : web_page(about, "/commit/" + commit);
}

std::string range_link(const HistoryStep& step) {
  if (!has_range(step)) return "";
  return web_page(step.after->about, fmt::format("/compare/{}...{}", commit_of(step.before->about),
                                                 commit_of(step.after->about)));
}

std::string commit_range(const HistoryStep& step) {
  constexpr std::size_t shown = 10;
  const std::string good = commit_of(step.before->about).substr(0, shown);
  const std::string bad = commit_of(step.after->about).substr(0, shown);
  if (has_range(step)) return good + ".." + bad;
  return good.empty() || bad.empty() ? "not recorded" : "both at " + bad;
}

std::string bisect_line(const HistoryStep& step) {
  if (!has_range(step) || !(step.ratio() > 1)) return "";
  const Provenance& about = step.after->about;
  const Strings arguments = run_arguments(about);
  Strings words{"paceline",
                "bisect",
                commit_of(step.before->about),
                commit_of(about),
                "--filter",
                arguments.empty() ? pattern_ending_in(step.of->id.row()) : step.of->id.name()};
  std::ranges::copy(for_bisecting(arguments), std::back_inserter(words));
  return shell_line(words);
}

}  // namespace paceline
