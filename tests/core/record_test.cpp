// Arrays of complex numbers and of structs.
#include "arrays/record.hpp"

#include <array>
#include <complex>
#include <cstddef>
#include <numbers>

#include "checked_case.hpp"

namespace paceline::detail {
namespace {

enum class Species : std::uint16_t { dust, star };

struct Place {
  float x;
  float y;
};

struct Body {
  bool is_alive;
  double mass;
  Place place;
  std::array<bf16, 2> colour;
  Species species;
  std::complex<float> charge;
  std::int64_t key;
};

struct WithPointer {
  float x;
  const char* name;
};

struct WithUnion {
  int tag;
  union {
    float single;
    double twice;
  };
};

template <typename T, int Length>
struct Vec {
  std::array<T, Length> at;
};

static_assert(!PlainStruct<WithUnion>);
static_assert(PlainStruct<Body> && !PlainStruct<WithPointer> && !PlainStruct<std::string>);

struct Particle {
  double mass;
  float speed;
  std::int64_t key;
};

void drift(Case& c) {
  const auto from = c.input<Particle>("from", 300);
  const auto to = c.output<Particle>("to", 300);
  const auto moved = [](Particle each) {
    return Particle{each.mass * 1e30 / 3, std::max(each.speed / 3, 0.F), each.key + (1L << 60)};
  };
  c.reference([&] {
    for (long i = 0; i < from.size(); ++i) to.expected(i) = moved(from[i]);
  });
  const std::string fault = c.text("fault");
  c.run([&] {
    for (long i = 0; i < from.size(); ++i) {
      const Particle& each = from.data()[i];
      Particle& next = to.data()[i];
      next.mass = each.mass * (1e30 / 3);
      if (fault == "single") next.mass = static_cast<float>(next.mass);
      const float speed = each.speed * (fault == "speed" ? 0.3334F : 1 / 3.F);
      next.speed = fault == "sign" ? speed : std::max(speed, 0.F);
      if (fault != "unwritten") next.key = moved(each).key + (fault == "key" && i == 7 ? 1 : 0);
    }
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(drift);

template <typename Complex>
void fourier(Case& c) {
  constexpr long length = 64;
  const auto x = c.input<Complex>("x", length);
  const auto z = c.output<Complex>("z", length).terms(length);
  const auto root = [](long k) {
    return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k % length) / length);
  };
  c.reference([&] {
    for (long i = 0; i < length * length; ++i) {
      z.expected(i / length) += x[i % length] * root(i / length * (i % length));
    }
  });
  const bool is_inverse = c.has("inverse");
  c.run([&] {
    for (long i = 0; i < length; ++i) {
      Complex sum = 0;
      for (long k = 0; k < length; ++k) {
        sum += x.data()[k] * Complex(is_inverse ? std::conj(root(i * k)) : root(i * k));
      }
      z.data()[i] = sum;
    }
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(fourier, std::complex<float>, std::complex<double>);

// The imaginary parts are next to nothing, but for rounding.
void square_moduli(Case& c) {
  const auto z = c.in_out<std::complex<float>>("z", 200).tolerance(1e-5);
  c.reference([&] {
    for (long i = 0; i < z.size(); ++i) z.expected(i) = std::norm(z[i]);
  });
  c.run([&] {
    for (long i = 0; i < z.size(); ++i) z.data()[i] *= std::conj(z.data()[i] / 3.F) * 3.F;
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(square_moduli);

using RecordTest = HarnessTest;

TEST_F(RecordTest, FieldsAreFoundThroughPaddingArraysAndInnerStructs) {
  std::vector<std::pair<std::string, std::size_t>> found;
  for (const Field& field : fields_of(element_type<Body>())) {
    found.emplace_back(field.type->name, field.offset);
  }
  using testing::Pair;
  EXPECT_THAT(found,
              testing::ElementsAre(
                  Pair("u8", 0), Pair("f64", offsetof(Body, mass)),
                  Pair("f32", offsetof(Body, place)), Pair("f32", offsetof(Body, place) + 4),
                  Pair("bf16", offsetof(Body, colour)), Pair("bf16", offsetof(Body, colour) + 2),
                  Pair("u16", offsetof(Body, species)), Pair("f32", offsetof(Body, charge)),
                  Pair("f32", offsetof(Body, charge) + 4), Pair("i64", offsetof(Body, key))));
  EXPECT_STREQ(element_type<Body>().name, "Body");
  EXPECT_STREQ((element_type<Vec<Place, 3>>().name), "Vec_Place_3");
}

TEST_F(RecordTest, EachFieldIsDrawnAsItsOwnType) {
  std::vector<Body> bodies(100);
  draw_values({element_type<Body>(), bodies.data(), 100}, Random(1), {.style = Style::negative},
              std::nullopt);
  for (const Body& body : bodies) {
    EXPECT_THAT(body.mass, testing::AllOf(testing::Ge(-3072), testing::Le(-1024)));
    EXPECT_NE(body.place.x, body.place.y);
    EXPECT_THAT(body.key, testing::AllOf(testing::Ge(1), testing::Le(100)));
    EXPECT_LE(std::bit_cast<std::uint8_t>(body.is_alive), 1);
  }
}

TEST_F(RecordTest, IntegersGetSignsUnlessTheyMayBeIndicesBesideFloats) {
  struct Block {
    f16 scale;
    std::int8_t weight;
  };
  Vec<int, 2> point{};
  Block block{};
  draw_values({element_type<Vec<int, 2>>(), &point, 1}, Random(1), {.style = Style::negative}, {});
  draw_values({element_type<Block>(), &block, 1}, Random(1), {.style = Style::negative}, {});
  EXPECT_TRUE((element_type<Vec<int, 2>>().is_signed));
  EXPECT_THAT(point.at, testing::Each(testing::Lt(0)));
  EXPECT_LT(block.weight, 0);
}

TEST_F(RecordTest, AnEnumNeedsAGenerator) {
  Arrays arrays(false);
  arrays.add("bodies", 9, element_type<Body>(), Role::input, Random(1));
  EXPECT_THAT([&] { arrays.allocate(); }, testing::ThrowsMessage<std::runtime_error>(
                                              testing::HasSubstr("bodies needs a generator")));
}

TEST_F(RecordTest, EachFieldIsCheckedByItsOwnTypeAndSize) {
  const auto right = audited("drift", {"fault=none"});
  EXPECT_THAT(right, is_ok());
  EXPECT_EQ(right["errors"].size(), 2);
  EXPECT_THAT(checked("drift", {"fault=single"}), is_wrong_with("to[0].field1 is"));
  EXPECT_THAT(checked("drift", {"fault=speed"}), is_wrong_with("to[0].field2 is"));
  EXPECT_THAT(checked("drift", {"fault=sign"}), is_wrong_with("].field2 is -"));
  EXPECT_THAT(checked("drift", {"fault=key"}), is_wrong_with("to[7].field3 is"));
  EXPECT_THAT(checked("drift", {"fault=unwritten"}), is_wrong_with("(never written)"));
}

TEST_F(RecordTest, ComplexNumbersAreCheckedInBothParts) {
  for (const char* type : {"type=c64", "type=c128"}) {
    EXPECT_THAT(audited("fourier", {type}), is_ok()) << type;
    EXPECT_THAT(checked("fourier", {type, "inverse=1"}), is_wrong_with("z[1].re is"));
  }
}

TEST_F(RecordTest, ARelativeToleranceIsAShareOfTheModulus) {
  EXPECT_THAT(checked("square_moduli", {}), is_ok());
}

}  // namespace
}  // namespace paceline::detail
