// Rodinia's backprop: one training step, with momentum, of a network with n inputs, a hidden layer
// and sigmoid units. A layer's weights have a row for each unit before it, and one for the bias.
#include <vector>

#include "../common/arrays.hpp"

// Launched over stretches of `length` rows, and over the layer's units.
PACELINE_LOOP(
    WeighStretch,
    (long stretch, long j, long length, long from, long to, const real* x, const real* weights,
     real* sums),
    (i, stretch* length, min((stretch + 1) * length, from)), sum,
    { sum += x[i] * weights[i * to + j]; }, { sums[stretch * to + j] = sum; });

PACELINE_LOOP(
    Activate,
    (long j, long stretches, long from, long to, const real* sums, const real* weights, real* y),
    (stretch, 0, stretches), sum, { sum += sums[stretch * to + j]; },
    { y[j] = 1 / (1 + exp(-(sum + weights[from * to + j]))); });

PACELINE_KERNEL(OutputError, (long k, const real* output, const real* target, real* error),
                { error[k] = output[k] * (1 - output[k]) * (target[k] - output[k]); });

PACELINE_LOOP(
    HiddenError,
    (long j, long outputs, const real* hidden, const real* weights, const real* output_error,
     real* error),
    (k, 0, outputs), sum, { sum += weights[j * outputs + k] * output_error[k]; },
    { error[j] = hidden[j] * (1 - hidden[j]) * sum; });

PACELINE_KERNEL(Adjust,
                (long i, long j, long from, long to, real rate, real momentum, const real* x,
                 const real* error, real* weights, real* changes),
                {
                  const long at = i * to + j;
                  changes[at] = rate * error[j] * (i < from ? x[i] : 1) + momentum * changes[at];
                  weights[at] += changes[at];
                });

constexpr double learning_rate = 0.3125;
constexpr double momentum = 0.3125;

// Weights are small enough that no unit saturates, which would leave nothing to learn.
template <typename Real>
struct Layer {
  using Array = paceline::Buffer<Real>;

  // `next` is the number of units in the layer after it, whose errors its own add up.
  Layer(paceline::Case& c, const std::string& name, long from, long to, long next)
      : from(from),
        to(to),
        length(std::lround(std::ceil(std::sqrt(static_cast<double>(from))))),
        stretches((from + length - 1) / length),
        weights(c.in_out<Real>(name + " weights", (from + 1) * to,
                               paceline::suites::around_zero(1.0 / static_cast<double>(length)))),
        changes(c.in_out<Real>(name + " changes", (from + 1) * to,
                               paceline::suites::around_zero(0.01))),
        units(c.output<Real>(name, to)),
        sums(c.scratch<Real>(name + " sums", stretches * to)),
        errors(c.scratch<Real>(name + " errors", to)) {
    units.terms(length + stretches + 4);
    for (const Array& each : {weights, changes})
      each.terms(length + stretches + next + 16).magnitude(0.01);
  }

  void forward(const Array& x) const {
    paceline::launch<WeighStretch<Real>>({stretches, to}, length, from, to, x, weights, sums);
    paceline::launch<Activate<Real>>(to, stretches, from, to, sums, weights, units);
  }

  void adjust(const Array& x) const {
    paceline::launch<Adjust<Real>>({from + 1, to}, from, to, learning_rate, momentum, x, errors,
                                   weights, changes);
  }

  // These two are the reference. `x` ends with a 1, for the bias, and so does the result.
  std::vector<double> expect_units(const std::vector<double>& x) const {
    std::vector<long double> sum(to);  // in double, one long sum rounds worse than the kernels do
    for (long at = 0; at < weights.size(); ++at) sum[at % to] += x[at / to] * weights[at];
    std::vector<double> y(to + 1, 1);
    for (long j = 0; j < to; ++j)
      units.expected(j) = y[j] = 0.5 + 0.5 * std::tanh(0.5 * static_cast<double>(sum[j]));
    return y;
  }

  // `slopes` are those of the squared error, by each unit's value.
  std::vector<double> expect_step(const std::vector<double>& x, std::vector<double> slopes) const {
    for (long j = 0; j < to; ++j) slopes[j] *= units.expected(j) * (1 - units.expected(j));
    std::vector<double> slopes_before(from + 1);
    for (long at = 0; at < weights.size(); ++at) {
      slopes_before[at / to] += weights[at] * slopes[at % to];
      changes.expected(at) = momentum * changes[at] - learning_rate * x[at / to] * slopes[at % to];
      weights.expected(at) += changes.expected(at);
    }
    return slopes_before;
  }

  long from;  // units before it
  long to;    // its own
  long length;
  long stretches;
  Array weights;
  Array changes;  // of the weights, in the step before
  Array units;
  Array sums;
  Array errors;
};

template <typename Real>
void backprop(paceline::Case& c) {
  const long n = c.param("n", 1);
  auto x = c.input<Real>("input", n).range(0, 1);
  auto target = c.input<Real>("target", c.param("outputs", 1)).range(0, 0.125);
  const Layer<Real> hidden(c, "hidden", n, c.param("hidden", 1), target.size());
  const Layer<Real> output(c, "output", hidden.to, target.size(), 0);
  c.bytes((4 * (hidden.weights.size() + output.weights.size()) + n) * sizeof(Real));

  c.reference([&] {
    std::vector<double> inputs(x.initial().begin(), x.initial().end());
    inputs.push_back(1);
    const std::vector<double> between = hidden.expect_units(inputs);
    std::vector<double> misses = output.expect_units(between);
    for (long k = 0; k < target.size(); ++k) misses[k] -= target[k];
    hidden.expect_step(inputs, output.expect_step(between, misses));
  });
  c.run([&] {
    hidden.forward(x);
    output.forward(hidden.units);
    paceline::launch<OutputError<Real>>(output.to, output.units, target, output.errors);
    paceline::launch<HiddenError<Real>>(hidden.to, output.to, hidden.units, output.weights,
                                        output.errors, hidden.errors);
    output.adjust(hidden.units);
    hidden.adjust(x);
  });
}

PACELINE_BENCHMARK(backprop, float, double)
    .about("a training step of a network with one hidden layer")
    .param("hidden", 16)
    .param("outputs", 1)
    .size("mini", {{"n", 101}})
    .size("small", {{"n", 4001}})
    .size("medium", {{"n", 65'536}})
    .size("large", {{"n", 1'048'576}})
    .size("extralarge", {{"n", 8'388'608}})
    .default_size("large");
