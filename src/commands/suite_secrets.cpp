#include "commands/suite_secrets.hpp"

#include "kinds/manifest/suite_build.hpp"
#include "model/error.hpp"
#include "model/secret_syntax.hpp"
#include "projects/git.hpp"
#include "projects/project_downloads.hpp"

namespace paceline {
namespace {

Strings texts_to_store(const SuiteChanges& changes) {
  Strings texts = changes.build;
  for (const auto& [key, value] : changes.origin) texts.push_back(without_login(value));
  for (const Download& file : changes.data) texts.push_back(without_login(file.url));
  for (const auto& [path, value] : changes.keys) texts.push_back(path.back() + "=" + value);
  for (const auto& [name, value] : changes.cmake.value_or(CMakeRecipe()).defines)
    texts.push_back(fmt::format("{}={}", name, value));
  return texts;
}

void refuse_to_store_secrets(const SuiteChanges& changes) {
  for (const std::string& text : texts_to_store(changes)) {
    for (const SecretSlot& slot : secret_slots(text)) {
      if (slot.size == 0) continue;
      throw UserError(
          "{} is a secret, which an added suite would keep in the workdir; export it, since builds "
          "and benchmarks inherit the environment, or write a manifest of your own",
          slot.label);
    }
  }
}

void download_if_private(const Download& file, Context& context) {
  if (without_login(file.url) == file.url) return;
  UseLocks use_locks;
  fetch_data({{file.url, lower_case(file.sha256), "file"}}, context.workdir(),
             build_progress(context.console()), use_locks);
}

}  // namespace

SuiteChanges without_secrets(SuiteChanges changes, Context& context) {
  refuse_to_store_secrets(changes);
  Settings& origin = changes.origin;
  if (origin.contains("git")) set_login_aside(origin["git"]);
  if (origin.contains("archive"))
    download_if_private({origin["archive"], origin["sha256"]}, context);

  const auto drop_login = [&](std::string& url) {
    if (without_login(url) == url) return;
    url = without_login(url);
    context.console().note(fmt::format(
        "the password for {} is not stored; put it in ~/.netrc for later fetches", url));
  };
  for (auto& [key, value] : origin) drop_login(value);
  for (Download& file : changes.data) drop_login(file.url);
  return changes;
}

void fetch_private_data(const SuiteChanges& changes, Context& context) {
  for (const Download& file : changes.data) download_if_private(file, context);
}

}  // namespace paceline
