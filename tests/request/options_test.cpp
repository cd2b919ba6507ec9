#include "request/options.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "request/sides.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;

Request request_of(const Strings& arguments) {
  using enum OptionSet;
  Request request;
  Flags flags("paceline", "", "");
  add_options(flags, request, {cases, toolchain, revision, measuring, checking, commands, remote});
  add_option(flags, request, "budget");
  flags.parse(arguments);
  return request;
}

TEST(Options, EachValueIsReadByItsType) {
  const Request request = request_of({"-b",
                                      "omp",
                                      "--backend=cuda",
                                      "--cache",
                                      "COLD",
                                      "--cxxflags=-O1",
                                      "--cxxflags=-g",
                                      "--cxx",
                                      "a",
                                      "--cxx",
                                      "b",
                                      "--env",
                                      "A=1=2",
                                      "--budget",
                                      "2min",
                                      "--seed",
                                      "18446744073709551615",
                                      "-w3",
                                      "-N",
                                      "--audit",
                                      "--on",
                                      "adb://"});

  EXPECT_THAT(request.backends, ElementsAre("omp", "cuda"));
  EXPECT_EQ(request.cache, "cold");
  EXPECT_EQ(request.build.cxxflags, "-O1 -g");
  EXPECT_EQ(request.build.cxx, "b");
  EXPECT_EQ(request.environment, (Settings{{"A", "1=2"}}));
  EXPECT_EQ(request.budget, 120);
  EXPECT_EQ(request.seed, ~0ULL);
  EXPECT_EQ(request.warmup, 3);
  EXPECT_TRUE(request.no_shell);
  EXPECT_EQ(request.harness_options, (Settings{{"audit", "1"}}));
  EXPECT_THAT(request.remote.on, ElementsAre("adb://"));
}

TEST(Options, ABadValueIsRefused) {
  for (const char* argument : {"--cache=tepid", "--env=A", "--budget=0", "--timeout=soon",
                               "--seed=-1", "--warmup=1.5", "--slurm-jobs=0", "--driver=futhark"})
    EXPECT_THROW(request_of({argument}), UserError) << argument;
}

TEST(Options, EveryOneIsStoredInAFieldOfItsOwn) {
  const Json defaults = Request();
  for (const auto& [key, value] : defaults.items()) {
    Json changed = defaults;
    if (value.is_boolean()) changed[key] = true;
    if (value.is_number()) changed[key] = 7;
    if (value.is_string()) changed[key] = "x";
    if (value.is_array()) changed[key] = Json::array({"x"});
    if (value.is_object()) changed[key] = {{"x", "y"}};

    EXPECT_NE(changed, defaults);
    EXPECT_EQ(Json(changed.get<Request>()), changed) << key;
  }
}

TEST(Options, AResumptionReplacesOnlyTheLimitsThatItNames) {
  Request stored =
      request_of({"--budget=9", "--timeout=8", "--seed=7", "--no-wait", "--no-rebuild"});
  const Json identity = request_identity(stored);

  take_resumed_options(request_of({"--timeout=120"}), stored);

  EXPECT_EQ(stored.timeout, 120);
  EXPECT_EQ(stored.budget, 9);
  EXPECT_TRUE(stored.no_rebuild);
  EXPECT_FALSE(stored.no_wait);
  EXPECT_EQ(request_identity(stored), identity);
}

TEST(Options, ASidesSettingReplacesTheSharedOneOrAddsToItsFlags) {
  const Request shared = request_of({"-b", "serial", "-p", "n=1", "-p", "m=2", "--cxxflags=-g"});

  const Request side =
      make_sides(shared, {}, {"backend=omp", "p.n=3", "cxxflags=-O1", "env.A=1", "variant=Tuned"})
          .next.request;

  EXPECT_THAT(side.backends, ElementsAre("omp"));
  EXPECT_THAT(side.params, ElementsAre("m=2", "n=3"));
  EXPECT_EQ(side.build.cxxflags, "-g -O1");
  EXPECT_EQ(side.environment, (Settings{{"A", "1"}}));
  EXPECT_EQ(side.variant, "tuned");
  for (const char* setting : {"seed=1", "env.=1", "p=1"})
    EXPECT_THROW(make_sides(shared, {}, {setting}), UserError) << setting;
}

}  // namespace
}  // namespace paceline
