#include "core/registry.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/device_choice.hpp"
#include "paceline/case.hpp"

namespace paceline::detail {
namespace {

template <typename T>
void typed(Case& /*c*/) {}
void untyped(Case& /*c*/) {}

PACELINE_BENCHMARK(typed, float, double, std::int8_t, std::uint16_t, int, unsigned long)
    .about("many types")
    .param("n", {1e6, 2.5})
    .param("order", "rows")
    .size("small", {{"n", 8}})
    .default_size("small")
    .alias("all", {"n"})
    .backends({"omp"});
PACELINE_BENCHMARK(untyped).name("renamed");

nlohmann::json described(const std::string& name) {
  const auto program = nlohmann::json::parse(describe_program().json());
  for (const auto& each : program["benchmarks"]) {
    if (each["name"] == name) return each;
  }
  return {};
}

TEST(Registry, TypesAreNamedByKindAndBits) {
  EXPECT_EQ(described("typed")["types"].dump(), R"(["f32","f64","i8","u16","i32","u64"])");
  EXPECT_EQ(described("renamed")["types"].dump(), "[]");
}

TEST(Registry, ADescriptionHasAllThatWasDeclared) {
  const auto benchmark = described("typed");
  EXPECT_EQ(benchmark["about"], "many types");
  EXPECT_EQ(benchmark["params"].dump(), R"({"n":[1000000,2.5],"order":["rows"]})");
  EXPECT_EQ(benchmark["sizes"].dump(), R"([{"name":"small","params":{"n":[8]}}])");
  EXPECT_EQ(benchmark["default_size"], "small");
  EXPECT_EQ(benchmark["aliases"].dump(), R"({"all":["n"]})");
  EXPECT_EQ(benchmark["backends"].dump(), R"(["omp"])");
}

TEST(Registry, AnInstanceIsFoundByNameAndType) {
  EXPECT_EQ(find_instance("typed", "f64").type, "f64");
  EXPECT_EQ(find_instance("renamed", "f32").type, "");
  EXPECT_THROW(find_instance("typed", "u8"), std::runtime_error);
  EXPECT_THROW(find_instance("untyped", ""), std::runtime_error);
}

TEST(Registry, ADeviceIsChosenByIndexOrByPartOfItsName) {
  const Strings names{"Intel Arc", "GeForce RTX 4090"};
  EXPECT_EQ(choose_device(names, ""), 0U);
  EXPECT_EQ(choose_device(names, "1"), 1U);
  EXPECT_EQ(choose_device(names, "4090"), 1U);
  EXPECT_EQ(choose_device(names, "geforce"), 1U);
  EXPECT_THAT([&] { choose_device(names, "2"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("0: Intel Arc")));
}

}  // namespace
}  // namespace paceline::detail
