#include "projects/numbered_folders.hpp"

#include <algorithm>

#include "projects/project_folder.hpp"

namespace paceline {

fs::path numbered_build_folder(const fs::path& parent, const std::string& key, int number) {
  return parent / (number == 0 ? key : digest(key + std::to_string(number)));
}

int number_of_last_build(const fs::path& parent, const std::string& key) {
  int last = 0;
  for (int number = 1; fs::exists(numbered_build_folder(parent, key, number)); ++number) {
    if (finishing_time(numbered_build_folder(parent, key, number)) >
        finishing_time(numbered_build_folder(parent, key, last))) {
      last = number;
    }
  }
  return last;
}

void remove_spare_build_folders(const fs::path& parent, const std::string& key, int used) {
  int number = std::max(used, 1);
  while (fs::exists(numbered_build_folder(parent, key, number + 1))) ++number;
  for (; number > std::max(used, 1); --number)
    remove_idle_project_folder(numbered_build_folder(parent, key, number));
}

}  // namespace paceline
