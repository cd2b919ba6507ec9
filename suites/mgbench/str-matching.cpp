// mgBench's str-matching: how often a word occurs in a text of n letters, overlaps included.
#include <paceline/paceline.hpp>
#include <vector>

PACELINE_SUM(Occurrences, (long start, long length, const uint8_t* word, const uint8_t* text), {
  long equal = 0;
  while (equal < length && text[start + equal] == word[equal]) ++equal;
  return equal == length ? 1 : 0;
});

// The reference: Knuth, Morris and Pratt's search.
inline long count_occurrences(std::span<const uint8_t> word, std::span<const uint8_t> text) {
  std::vector<long> borders(word.size() + 1, -1);  // of each prefix of the word
  const auto extend = [&](long matched, uint8_t letter) {
    while (matched >= 0 && (matched == std::ssize(word) || word[matched] != letter))
      matched = borders[matched];
    return matched + 1;
  };
  for (std::size_t i = 0; i < word.size(); ++i) borders[i + 1] = extend(borders[i], word[i]);
  long count = 0;
  long matched = 0;
  for (const uint8_t letter : text) {
    matched = extend(matched, letter);
    if (matched == std::ssize(word)) ++count;
  }
  return count;
}

template <typename Count>
void str_matching(paceline::Case& c) {
  const long length = c.param("length", 1);
  const long n = c.param("n", length);
  if (n >= 1L << 31) paceline::Case::refuse("n must be below 2^31");
  // Word and text repeat one motif, so that even a long word occurs. The text starts and ends with
  // it, and in between has a misprint in every `length` + 1 letters on average.
  const auto motif = [](long at) { return "abaab"[at % 5]; };
  auto word = c.input<uint8_t>("word", length, motif);
  auto text = c.input<uint8_t>("text", n, [&](long at, paceline::Random& random) {
    if (at >= n - length) return motif(at - (n - length));
    return at >= length && random.integer(0, length) == 0 ? 'c' : motif(at);
  });
  auto count = c.output<Count>("count", 1);
  c.bytes(n + length);

  c.reference([&] { count.expected(0) = count_occurrences(word.initial(), text.initial()); });
  c.run([&] { paceline::sum<Occurrences<Count>>(n - length + 1, count, length, word, text); });
}

PACELINE_BENCHMARK(str_matching, int)
    .name("str-matching")
    .about("counting a word's occurrences in a text")
    .size("mini", {{"n", 1000}, {"length", 7}})
    .size("small", {{"n", 20'011}, {"length", 12}})
    .size("medium", {{"n", 1'000'000}, {"length", 32}})
    .size("large", {{"n", 16'000'000}, {"length", 32}})
    .size("extralarge", {{"n", 256'000'000}, {"length", 32}})
    .default_size("large");
