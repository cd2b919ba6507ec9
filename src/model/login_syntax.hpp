// Finds the password in a login. Each function looks at one place, and gives the place to go on
// from.
#pragma once

#include "model/secret_syntax.hpp"

namespace paceline {

// At the :// of a URL.
std::size_t add_login_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots);

// At the colon or the blank before Oracle's USER/PASSWORD@HOST.
std::size_t add_oracle_slot(std::string_view text, std::size_t at, std::vector<SecretSlot>& slots);

// At the colon of a login without a scheme, such as USER:PASSWORD@tcp(HOST)/DATABASE of Go's MySQL
// driver, or USER:PASSWORD@HOST:PORT of a proxy.
std::size_t add_bare_login_slot(std::string_view text, std::size_t at,
                                std::vector<SecretSlot>& slots);

}  // namespace paceline
