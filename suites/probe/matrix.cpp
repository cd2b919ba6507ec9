// Peak arithmetic of NVIDIA's matrix instructions: each warp adds one product again and again.
#include <paceline/paceline.hpp>
#include <type_traits>

#include "units/repeated_product.hpp"

using paceline::suites::RepeatedProduct;
using paceline::suites::Units;

#ifdef __CUDACC__
#include "units/launch.cuh"
#else
// This build only describes the benchmark.
template <Units Kind>
paceline::suites::Instruction paceline::suites::best_instruction() {
  return {};
}
#endif

// A ceiling must hold for any data, and a GPU slows down when they draw much power. So these change
// few bits: a row of A has a single 1, and B is all 1 but for a 2 in each row. The instructions are
// dense, and take as long for a zero.
//
// Every sum is a whole number that the units hold exactly, so the check sees one missing product.
template <Units Kind, typename Input>
void measure(paceline::Case& c, paceline::Precision precision) {
  const paceline::suites::Instruction instruction = paceline::suites::best_instruction<Kind>();
  if (instruction.launch == nullptr)
    paceline::Case::skip("the device has no fast " + c.text("precision") + " matrix instructions");
  c.fact("instruction", instruction.name);
  c.precision(precision);

  // Calls take about 2 ms on an H100. Its fp8 sums have only 14 bits, so those are made in rounds.
  using Sum = std::conditional_t<Kind == Units::f64, double, float>;
  constexpr int rounds = Kind == Units::fp8 ? 4 : 1;
  constexpr int repeats = (Kind == Units::f64 ? 2048 : 16384) / rounds;
  const int blocks = instruction.multiprocessors * rounds;
  const long rows = long{blocks} * RepeatedProduct::block_rows;
  constexpr long columns = RepeatedProduct::columns;
  constexpr long depth = RepeatedProduct::words * sizeof(Sum) / sizeof(Input);
  const auto diagonal = [](long at) { return at % depth == at / depth % depth ? 1.0F : 0.0F; };
  auto a = c.input<Input>("A", rows * depth, diagonal);
  auto b = c.input<Input>("B", columns * depth, [&](long at) { return 1 + diagonal(at); });
  auto sums = c.output<Sum>("C", rows * columns).tolerance(0.25 / repeats);
  c.flops(2 * sums.size() * depth * repeats);

  c.reference([&] {
    paceline::Case::parallel(rows, [&](long row) {
      for (long k = 0; k < depth; ++k) {
        const double factor = repeats * a[row * depth + k];
        for (long column = 0; factor != 0 && column < columns; ++column)
          sums.expected(row * columns + column) += factor * b[column * depth + k];
      }
    });
  });
  const auto launch = paceline::replaceable("AddProducts", instruction.launch);
  c.run([&] { launch({blocks, repeats, a.on_device(), b.on_device(), sums.on_device()}); });
}

void matrix(paceline::Case& c) {
  using paceline::Precision;
  const std::string name = c.text("precision");
  if (name == "f64") {
    measure<Units::f64, double>(c, Precision::f64);
  } else if (name == "tf32") {
    measure<Units::tf32, float>(c, Precision::tf32);
  } else if (name == "f16") {
    measure<Units::f16, paceline::f16>(c, Precision::f16);
  } else if (name == "bf16") {
    measure<Units::bf16, paceline::bf16>(c, Precision::bf16);
  } else if (name == "fp8") {
    measure<Units::fp8, paceline::e4m3>(c, Precision::e4m3);
  } else {
    paceline::Case::refuse("there is no precision=" + name + "; use f64, tf32, f16, bf16 or fp8");
  }
}

PACELINE_BENCHMARK(matrix)
    .about("matrix instructions on data that stay in the multiprocessor")
    .param("precision", {"f64", "tf32", "f16", "bf16", "fp8"})
    .backends({"cuda"});
