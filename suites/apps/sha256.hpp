// SHA-256 on the host, as FIPS 180-4 defines it, for messages that fit one block.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace paceline::suites {

using Digest = std::array<std::uint32_t, 8>;

class Sha256 {
 public:
  // The constants are the first 32 bits after the point of the first primes' roots.
  Sha256() {
    const auto fraction = [](double root) {
      return static_cast<std::uint32_t>(std::ldexp(root - std::floor(root), 32));
    };
    for (int number = 2; round_constants.size() < 64; ++number) {
      int divisor = 2;
      while (number % divisor != 0) ++divisor;
      if (divisor < number) continue;
      if (round_constants.size() < 8)
        start.at(round_constants.size()) = fraction(std::sqrt(number));
      round_constants.push_back(fraction(std::cbrt(number)));
    }
    // The standard's own example: "abc", which has 24 bits.
    const Digest example{0xba7816bf, 0x8f01cfea, 0x414140de, 0x5dae2223,
                         0xb00361a3, 0x96177a9c, 0xb410ff61, 0xf20015ad};
    if (of_padded({0x61626380, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 24}) != example)
      throw std::logic_error("the reference's SHA-256 fails the standard's example");
  }

  // Hashes a message of 32 bytes, then its digest, and so on.
  Digest iterated(Digest message, long rounds) const {
    for (long round = 0; round < rounds; ++round) {
      const auto [a, b, c, d, e, f, g, h] = message;
      message = of_padded({a, b, c, d, e, f, g, h, 0x80000000, 0, 0, 0, 0, 0, 0, 256});
    }
    return message;
  }

  Digest start{};
  std::vector<std::uint32_t> round_constants;

 private:
  // The first 16 words are the block.
  Digest of_padded(std::array<std::uint32_t, 64> w) const {
    using std::rotr;
    for (std::size_t t = 16; t < 64; ++t) {
      w[t] = w[t - 16] + (rotr(w[t - 15], 7) ^ rotr(w[t - 15], 18) ^ w[t - 15] >> 3) + w[t - 7] +
             (rotr(w[t - 2], 17) ^ rotr(w[t - 2], 19) ^ w[t - 2] >> 10);
    }
    Digest state = start;
    for (std::size_t t = 0; t < 64; ++t) {
      const auto [a, b, c, d, e, f, g, h] = state;
      const std::uint32_t first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) +
                                  ((e & f) ^ (~e & g)) + round_constants[t] + w[t];
      const std::uint32_t second =
          (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      state = {first + second, a, b, c, d + first, e, f, g};
    }
    for (std::size_t i = 0; i < 8; ++i) state[i] += start[i];
    return state;
  }
};

}  // namespace paceline::suites
