// The user's compiler and linker flags, made to mean the same in a build folder.
#include <algorithm>

#include "model/error.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

bool is_one_of(const std::string& word, std::initializer_list<const char*> options) {
  return std::ranges::count(options, word) > 0;
}

}  // namespace

Strings anchored_flags(const std::string& flags, const fs::path& folder) {
  const auto absolute_text = [&](const std::string& path) {
    return absolute_in(folder, path).string();
  };
  const Strings words = shell_words(flags);
  Strings anchored;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string word = words[i];
    if (word.find('\n') != std::string::npos)
      throw UserError("a flag has a line break in it: {}", flags);
    if (is_one_of(word, {"-I", "-L", "-B", "-D", "-U", "-l"}) && i + 1 < words.size())
      word += words[++i];
    std::error_code no_such_file;
    if (word.size() > 2 && is_one_of(word.substr(0, 2), {"-I", "-L", "-B"})) {
      word = word.substr(0, 2) + absolute_text(word.substr(2));
    } else if (const std::string option = word.substr(0, word.find('=') + 1);
               word != option && is_one_of(option, {"-fprofile-use=", "-fprofile-instr-use=",
                                                    "--sysroot=", "--gcc-toolchain="})) {
      word.replace(option.size(), std::string::npos, absolute_text(word.substr(option.size())));
    } else if (!word.empty() && word[0] != '-' && fs::exists(folder / word, no_such_file)) {
      word = absolute_text(word);
    }
    anchored.push_back(word);
  }
  return anchored;
}

Strings preprocessor_flags(const Strings& flags) {
  Strings kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (is_one_of(flags[i].substr(0, 2), {"-I", "-D", "-U"})) {
      kept.push_back(flags[i]);
    } else if (is_one_of(flags[i], {"-isystem", "-include"}) && i + 1 < flags.size()) {
      kept.push_back(flags[i]);
      kept.push_back(flags[++i]);
    }
  }
  return kept;
}

bool sets_debug_level(const Strings& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) {
    return flag == "-G" || (flag.starts_with("-g") && !flag.starts_with("-gencode"));
  });
}

Strings with_run_paths(const Strings& link_flags) {
  Strings flags = link_flags;
  for (const std::string& flag : link_flags) {
    const fs::path file = flag;
    if (flag.starts_with("-L")) {
      flags.push_back("-Wl,-rpath," + flag.substr(2));
    } else if (file.is_absolute() && file.filename().string().find(".so") != std::string::npos) {
      flags.push_back("-Wl,-rpath," + file.parent_path().string());
    }
  }
  return flags;
}

}  // namespace paceline
