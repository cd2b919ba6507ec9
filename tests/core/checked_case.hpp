// Opens a registered benchmark as paceline does, and gives the reply that ends it.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/open_case.hpp"
#include "fake_device.hpp"
#include "paceline/case.hpp"
#include "scripted_worker.hpp"

namespace paceline::detail {

inline nlohmann::json checked(const std::string& benchmark, const Strings& params,
                              const std::string& option = "audit=0") {
  ScriptedWorker worker({Strings{"close"}});
  Strings words{"open", "benchmark=" + benchmark, option};
  for (const std::string& param : params) words.push_back("p." + param);
  OpenCase(worker.channel(), Request(words)).run();
  return worker.reply("ended");
}

inline nlohmann::json audited(const std::string& benchmark, const Strings& params) {
  return checked(benchmark, params, "audit=1");
}

MATCHER(is_ok, "") {
  return arg["status"] == "ok";
}

MATCHER_P2(ends_as, status, text, "") {
  return arg["status"] == status && arg.value("message", "").find(text) != std::string::npos;
}

inline auto is_wrong_with(const char* text) {
  return ends_as("wrong", text);
}

}  // namespace paceline::detail
