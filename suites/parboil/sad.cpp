// Parboil's sad: H.264's full search for motion. For each block of a frame, in seven shapes, and
// each of 33 × 33 displacements, the sum of absolute differences from the frame before.
#include <array>
#include <vector>

#include "../common/arrays.hpp"

constexpr long search_side = 33;
constexpr long displacements = search_side * search_side;

// `before` has a margin of 16 pixels on every side.
PACELINE_KERNEL(SmallestBlocks,
                (long block, long dy, long dx, long width, long side, const uint8_t* frame,
                 const uint8_t* before, real* sums),
                {
                  const long top = block / (width / 4) * 4;
                  const long left = block % (width / 4) * 4;
                  int sum = 0;
                  for (long y = 0; y < 4; ++y) {
                    for (long x = 0; x < 4; ++x) {
                      const int change =
                          frame[(top + y) * width + left + x] -
                          before[(top + y + dy) * (width + side - 1) + left + x + dx];
                      sum += change < 0 ? -change : change;
                    }
                  }
                  sums[(block * side + dy) * side + dx] = (real)sum;
                });

// A block is two smaller ones: side by side if `wide` is 2, and one above the other if `tall` is.
PACELINE_KERNEL(Merge,
                (long row, long column, long at, long columns, long count, long wide, long tall,
                 const real* halves, real* sums),
                {
                  const long first = row * tall * columns * wide + column * wide;
                  const long second = first + (wide == 2 ? 1 : columns);
                  sums[(row * columns + column) * count + at] =
                      (real)(halves[first * count + at] + halves[second * count + at]);
                });

struct BlockShape {
  long width;
  long height;
  long made_from;  // an earlier shape
};

constexpr std::array<BlockShape, 7> block_shapes{
    {{4, 4, 0}, {8, 4, 0}, {4, 8, 0}, {8, 8, 1}, {16, 8, 3}, {8, 16, 3}, {16, 16, 4}}};

// For the reference: straight from the pixels, whatever the shape.
inline void compare_block(BlockShape shape, long block, long width, std::span<const uint8_t> frame,
                          std::span<const uint8_t> before, std::span<uint16_t> sums) {
  const long across = width / shape.width;
  for (long pixel = 0; pixel < shape.width * shape.height; ++pixel) {
    const long y = block / across * shape.height + pixel / shape.width;
    const long x = block % across * shape.width + pixel % shape.width;
    const int own = frame[y * width + x];
    for (long dy = 0; dy < search_side; ++dy) {
      const auto others = before.subspan((y + dy) * (width + 32) + x);
      const auto row = sums.subspan(block * displacements + dy * search_side);
      for (long dx = 0; dx < search_side; ++dx) row[dx] += std::abs(own - others[dx]);
    }
  }
}

template <typename Sum>
void sad(paceline::Case& c) {
  const long width = c.param("width", 16);
  const long height = c.param("height", 16);
  if (width % 16 != 0 || height % 16 != 0)
    paceline::Case::refuse("width and height must be multiples of 16");
  std::vector<paceline::Buffer<Sum>> sums;
  sums.reserve(block_shapes.size());
  for (const BlockShape& shape : block_shapes) {
    const std::string name = std::to_string(shape.width) + "x" + std::to_string(shape.height);
    sums.push_back(
        c.output<Sum>(name, width / shape.width * (height / shape.height) * displacements));
  }
  // A textured scene, which then moves by (3, -2) under fresh noise.
  auto before = c.input<uint8_t>(
      "before", (width + 32) * (height + 32), [&](long at, paceline::Random& random) {
        const long row = at / (width + 32);
        const double waves = std::sin(0.11 * static_cast<double>(at % (width + 32))) *
                             std::cos(0.07 * static_cast<double>(row));
        return 128 + 80 * waves + random.uniform(-30, 30);
      });
  auto frame = c.input<uint8_t>("frame", width * height, [&](long at, paceline::Random& random) {
    return before[(at / width + 18) * (width + 32) + at % width + 13] + random.integer(-4, 4);
  });

  c.reference([&] {
    for (std::size_t s = 0; s < block_shapes.size(); ++s) {
      c.parallel(sums[s].size() / displacements, [&](long block) {
        compare_block(block_shapes[s], block, width, frame.initial(), before.initial(),
                      sums[s].expected());
      });
    }
  });
  c.run([&] {
    paceline::launch<SmallestBlocks<Sum>>({width / 4 * (height / 4), search_side, search_side},
                                          width, search_side, frame, before, sums[0]);
    for (std::size_t s = 1; s < block_shapes.size(); ++s) {
      const BlockShape& shape = block_shapes[s];
      const BlockShape& part = block_shapes[shape.made_from];
      const long columns = width / shape.width;
      paceline::launch<Merge<Sum>>({height / shape.height, columns, displacements}, columns,
                                   displacements, shape.width / part.width,
                                   shape.height / part.height, sums[shape.made_from], sums[s]);
    }
  });
}

PACELINE_BENCHMARK(sad, uint16_t)
    .about("sums of absolute differences for motion search")
    .size("mini", {{"width", 32}, {"height", 16}})
    .size("small", {{"width", 80}, {"height", 48}})
    .size("medium", {{"width", 352}, {"height", 288}})
    .size("large", {{"width", 1280}, {"height", 720}})
    .size("extralarge", {{"width", 1920}, {"height", 1072}})
    .default_size("large");
