// A dictionary search for a password. Each of n candidates of 32 letters is stretched into a key by
// iterated SHA-256, and the keys are compared with that of the password.
#include "../common/arrays.hpp"
#include "sha256.hpp"

PACELINE_FUNCTION(real, turned, (real word, int bits),
                  { return (word >> bits) | (word << (32 - bits)); });

// Word j of candidate i is at j * n + i, and so is that of its key. Every index into a local array
// is a constant once the short loops are unrolled, so that the arrays can stay in registers.
// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other
PACELINE_KERNEL(Stretch,
                (long i, long n, long rounds, const real* start, const real* constants,
                 const real* candidates, real* keys),
                {
                  real w[16];  // the last 16 words of the message schedule
                  for (int j = 0; j < 8; ++j) w[j] = candidates[j * n + i];
                  for (long left = rounds; left > 0; --left) {
                    real s[8];
                    for (int j = 0; j < 8; ++j) s[j] = start[j];
                    for (int j = 9; j < 15; ++j) w[j] = 0;
                    w[8] = 0x80000000U;
                    w[15] = 256;
                    for (int t = 0; t < 64; ++t) {
                      const real carried = s[7] +
                                           (turned(s[4], 6) ^ turned(s[4], 11) ^ turned(s[4], 25)) +
                                           (s[6] ^ (s[4] & (s[5] ^ s[6]))) + constants[t] + w[0];
                      const real mixed = (turned(s[0], 2) ^ turned(s[0], 13) ^ turned(s[0], 22)) +
                                         ((s[0] & s[1]) | (s[2] & (s[0] | s[1])));
                      const real next = w[0] + (turned(w[1], 7) ^ turned(w[1], 18) ^ (w[1] >> 3)) +
                                        w[9] +
                                        (turned(w[14], 17) ^ turned(w[14], 19) ^ (w[14] >> 10));
                      for (int j = 7; j > 0; --j) s[j] = s[j - 1];
                      s[4] += carried;
                      s[0] = carried + mixed;
                      for (int j = 0; j < 15; ++j) w[j] = w[j + 1];
                      w[15] = next;
                    }
                    for (int j = 0; j < 8; ++j) w[j] = s[j] + start[j];
                  }
                  for (int j = 0; j < 8; ++j) keys[j * n + i] = w[j];
                });
// NOLINTEND(modernize-avoid-c-arrays)

// The number of the candidate that fits, counted from 1.
PACELINE_SUM(Fitting, (long i, long n, const real* wanted, const real* keys), {
  real difference = 0;
  for (int j = 0; j < 8; ++j) difference |= keys[j * n + i] ^ wanted[j];
  return difference == 0 ? (real)(i + 1) : 0;
});

inline uint32_t four_letters(paceline::Random& random) {
  uint32_t word = 0;
  for (int letter = 0; letter < 4; ++letter) word = word << 8 | random.integer('a', 'z');
  return word;
}

template <typename Word>
void password(paceline::Case& c) {
  using paceline::suites::input_from;
  const long n = c.param("n", 1);
  const long rounds = c.param("rounds", 1);
  if (n >= 1L << 32) paceline::Case::refuse("n must be below 2^32");
  const paceline::suites::Sha256 sha;
  paceline::Random choice = c.random("password");
  paceline::suites::Digest secret;
  for (Word& word : secret) word = four_letters(choice);
  const long place = choice.integer(0, n - 1);
  const paceline::suites::Digest secret_key = sha.iterated(secret, rounds);

  auto start = input_from<Word>(c, "start", sha.start);
  auto constants = input_from<Word>(c, "constants", sha.round_constants);
  auto wanted = input_from<Word>(c, "wanted", secret_key);
  auto candidates = c.input<Word>("candidates", 8 * n, [&](long at, paceline::Random& random) {
    return at % n == place ? secret[at / n] : four_letters(random);
  });
  auto keys = c.output<Word>("keys", 8 * n);
  auto found = c.output<Word>("found", 1);

  c.reference([&] {
    const auto right = keys.expected();
    Word& fitting = found.expected(0);
    c.parallel(n, [&](long i) {
      paceline::suites::Digest candidate;
      for (long j = 0; j < 8; ++j) candidate[j] = candidates[j * n + i];
      const paceline::suites::Digest key = sha.iterated(candidate, rounds);
      for (long j = 0; j < 8; ++j) right[j * n + i] = key[j];
      if (key == secret_key) __atomic_add_fetch(&fitting, i + 1, __ATOMIC_RELAXED);
    });
  });
  c.run([&] {
    paceline::launch<Stretch<Word>>(n, n, rounds, start, constants, candidates, keys);
    paceline::sum<Fitting<Word>>(n, found, n, wanted, keys);
  });
}

PACELINE_BENCHMARK(password, uint32_t)
    .about("a password search by iterated SHA-256")
    .size("mini", {{"n", 100}, {"rounds", 3}})
    .size("small", {{"n", 1000}, {"rounds", 8}})
    .size("medium", {{"n", 16'384}, {"rounds", 16}})
    .size("large", {{"n", 60'000}, {"rounds", 64}})
    .size("extralarge", {{"n", 240'000}, {"rounds", 512}})
    .default_size("large");
