// Keeps secrets out of the manifest that `paceline suite` writes into the workdir.
#pragma once

#include "request/context.hpp"
#include "suite/manifest_editing.hpp"

namespace paceline {

// A URL's login serves for this command's fetch, and is then left out. Any other secret is a
// UserError, since the suite could not run without it.
SuiteChanges without_secrets(SuiteChanges changes, Context& context);

// Data is otherwise fetched by the first run, which will not have the login.
void fetch_private_data(const SuiteChanges& changes, Context& context);

}  // namespace paceline
