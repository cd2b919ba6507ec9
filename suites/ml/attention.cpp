// Scaled dot-product attention: softmax(Q·Kᵀ / sqrt(width))·V for each head. Q, K, V and the
// result are heads × tokens × width. If it is causal, a token sees no later one.
#include <cmath>
#include <type_traits>
#include <vector>

#include "references.hpp"
#include "rows.hpp"

PACELINE_KERNEL(TransposeKeys,
                (long head, long d, long j, long tokens, long width, const real* k, float* keys), {
                  keys[(head * width + d) * tokens + j] =
                      to_accum(k[(head * tokens + j) * width + d]);
                });

// Token i sees those below i + reach. The others get a score whose exponential is zero.
PACELINE_LOOP(
    Scores,
    (long head, long i, long j, long tokens, long width, long reach, float scale, const real* q,
     const float* keys, float* scores),
    (d, 0, width), sum,
    {
      sum += to_accum(q[(head * tokens + i) * width + d]) * keys[(head * width + d) * tokens + j];
    },
    { scores[(head * tokens + i) * tokens + j] = j < i + reach ? sum * scale : -1e30F; });

PACELINE_KERNEL(Weights,
                (long row, long j, long tokens, const float* scores, const float* maxima,
                 real* weights),
                {
                  weights[row * tokens + j] = to_real(exp(scores[row * tokens + j] - maxima[row]));
                });

PACELINE_LOOP(
    WeightedValues,
    (long head, long i, long d, long tokens, long width, long reach, const real* weights,
     const float* totals, const real* v, real* out),
    (j, 0, min(i + reach, tokens)), sum,
    {
      sum += to_accum(weights[(head * tokens + i) * tokens + j]) *
             to_accum(v[(head * tokens + j) * width + d]);
    },
    { out[(head * tokens + i) * width + d] = to_real(sum / totals[head * tokens + i]); });

template <typename Real>
void expect_attention(long tokens, long width, bool is_causal, const paceline::Buffer<Real>& q,
                      const paceline::Buffer<Real>& k, const paceline::Buffer<Real>& v,
                      const paceline::Buffer<Real>& out) {
  const auto queries = paceline::suites::widened(q);
  const auto keys = paceline::suites::widened(k);
  const auto values = paceline::suites::widened(v);
  const double root = std::sqrt(static_cast<double>(width));
  paceline::Case::parallel(q.size() / width, [&](long row) {
    const long first = row - row % tokens;
    const long seen = is_causal ? row - first + 1 : tokens;
    std::vector<double> weights(seen);
    for (long j = 0; j < seen; ++j) {
      double dot = 0;
      for (long d = 0; d < width; ++d)
        dot += queries[row * width + d] * keys[(first + j) * width + d];
      weights[j] = dot / root;
    }
    paceline::suites::softmax_in_place(weights);
    const auto sums = out.expected().subspan(row * width, width);
    for (long j = 0; j < seen; ++j) {
      for (long d = 0; d < width; ++d) sums[d] += weights[j] * values[(first + j) * width + d];
    }
  });
}

template <typename Real>
void attention(paceline::Case& c) {
  const long heads = c.param("heads", 1);
  const long tokens = c.param("tokens", 1);
  const long width = c.param("width", 1);
  if (c.param("causal", 0) > 1) paceline::Case::refuse("causal must be 0 or 1");
  const bool is_causal = c.param("causal") == 1;
  const long rows = heads * tokens;
  const long reach = is_causal ? 1 : tokens;
  const double scale = 1 / std::sqrt(static_cast<double>(width));
  // The first token is huge, as in many models. Without the maximum, its exponentials overflow.
  auto q = c.input<Real>("Q", rows * width, [=](long i, paceline::Random& random) {
    return random.uniform(-2, 2) * (i / width % tokens == 0 ? 1000 : 1);
  });
  auto k = c.input<Real>("K", rows * width).range(-2, 2);
  auto v = c.input<Real>("V", rows * width).range(-2, 2);
  auto out = c.output<Real>("out", rows * width).terms(tokens + width);
  auto keys = c.scratch<float>("keys", rows * width);
  auto scores = c.scratch<float>("scores", rows * tokens);
  auto weights = c.scratch<Real>("weights", rows * tokens);
  const paceline::suites::SoftmaxTotals row(c, rows, tokens);
  // As in flash attention, the weights are rounded to the type before they multiply V.
  if constexpr (std::is_same_v<Real, paceline::f16>) c.precision(paceline::Precision::f16);
  if constexpr (std::is_same_v<Real, paceline::bf16>) c.precision(paceline::Precision::bf16);
  const long pairs = is_causal ? rows * (tokens + 1) / 2 : rows * tokens;
  c.bytes(4 * rows * width * sizeof(Real));
  c.flops(4 * pairs * width);

  c.reference([&] { expect_attention(tokens, width, is_causal, q, k, v, out); });

  using Fused = void(long, long, long, bool, const Real*, const Real*, const Real*, Real*);
  const auto fused = paceline::replaceable<Fused>("Attention", nullptr);
  c.run([&] {
    if (fused) {
      fused(heads, tokens, width, is_causal, q.on_device(), k.on_device(), v.on_device(),
            out.on_device());
      return;
    }
    paceline::launch<TransposeKeys<Real>>({heads, width, tokens}, tokens, width, k, keys);
    paceline::launch<Scores<Real>>({heads, tokens, tokens}, tokens, width, reach, scale, q, keys,
                                   scores);
    row.compute(scores);
    paceline::launch<Weights<Real>>({rows, tokens}, tokens, scores, row.maxima, weights);
    paceline::launch<WeightedValues<Real>>({heads, tokens, width}, tokens, width, reach, weights,
                                           row.totals, v, out);
  });
}

// `large` is a layer of GPT-2, and `extralarge` one of Llama 2 7B.
PACELINE_BENCHMARK(attention, float, paceline::f16, paceline::bf16)
    .about("softmax(Q * K' / sqrt(width)) * V for each head")
    .param("causal", {1})
    .size("mini", {{"heads", 3}, {"tokens", 67}, {"width", 9}})
    .size("small", {{"heads", 4}, {"tokens", 128}, {"width", 32}})
    .size("medium", {{"heads", 8}, {"tokens", 384}, {"width", 64}})
    .size("large", {{"heads", 12}, {"tokens", 1024}, {"width", 64}})
    .size("extralarge", {{"heads", 32}, {"tokens", 2048}, {"width", 128}})
    .default_size("large");
