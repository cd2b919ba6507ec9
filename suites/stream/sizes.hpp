// The lengths that all stream benchmarks share: from the first cache to well past the last.
#pragma once

#define STREAM_SIZES                                                 \
  param("n", {1L << 10, 16L << 10, 256L << 10, 4L << 20, 64L << 20}) \
      .size("mini", {{"n", 1L << 10}})                               \
      .size("small", {{"n", 16L << 10}})                             \
      .size("medium", {{"n", 1L << 20}})                             \
      .size("large", {{"n", 64L << 20}})                             \
      .size("extralarge", {{"n", 256L << 20}})
