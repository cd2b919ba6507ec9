// Finds the password in a login, or in an option that takes one though its name does not say so.
#pragma once

#include <optional>
#include <string_view>

#include "model/secret_syntax.hpp"

namespace paceline {

// These three each look at one place, and give the place to go on from.
// At the :// of a URL.
std::size_t add_login_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots);

// At the colon or the blank before Oracle's USER/PASSWORD@HOST.
std::size_t add_oracle_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots);

// At the colon of a login without a scheme, such as USER:PASSWORD@tcp(HOST)/DATABASE of Go's MySQL
// driver, or USER:PASSWORD@HOST:PORT of a proxy.
std::size_t add_bare_login_slot(std::string_view text, std::size_t at,
                                std::vector<SecretSlot>& slots);

struct LoginOption {
  std::size_t start = 0;   // of its value
  std::string_view label;  // for the mask; empty if the value is USER:PASSWORD
};

// The password option that follows the blank at `at` in a command line, if there is one.
std::optional<LoginOption> login_option(std::string_view text, std::size_t at);

}  // namespace paceline
