// The processes that this one has started, directly or not.
#pragma once

#include <sys/types.h>

#include <initializer_list>
#include <set>
#include <string_view>

namespace paceline {

std::set<pid_t> descendants();

// Whether the path of a file that the process has mapped, as a library is, has one of these parts.
bool has_mapped(pid_t process, std::initializer_list<std::string_view> parts);

}  // namespace paceline
